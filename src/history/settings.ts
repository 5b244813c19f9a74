import { join } from 'node:path';
import { DEFAULT_SETTINGS, type RuleSettings } from '../rules/rule';
import { isObject } from '../transcripts/json';
import { changeState, isStrings, readJson, readState, writeJson } from './state-folder';

/** The settings that affect verdicts, or what is kept. */
export interface Settings extends RuleSettings {
  readonly keepEvidence?: boolean | undefined;
  /** Patterns of further instruction files. */
  readonly watch?: readonly string[] | undefined;
}

const SETTINGS_FILE = 'rule-settings.json';
const SEVERITIES: readonly unknown[] = ['warning', 'info', 'off'];

/** The settings that the editor last saved here, or the defaults. */
export function readSettings(stateDir: string): Promise<Settings> {
  return readState(stateDir, () => ({
    ...DEFAULT_SETTINGS,
    ...readJson(join(stateDir, SETTINGS_FILE), isSettings),
  }));
}

/** Saves a copy of the editor's settings, so that the command line gives the same verdicts. */
export async function writeSettings(stateDir: string, settings: Settings): Promise<void> {
  // The editor's settings file is typed by hand, and a mistake there must not stop the command line.
  const valid = {
    haltingSupport: isStrings(settings.haltingSupport) ? settings.haltingSupport : undefined,
    keepEvidence: settings.keepEvidence === false ? false : undefined,
    watch: isStrings(settings.watch) ? settings.watch : undefined,
    severity: Object.fromEntries(
      Object.entries(settings.severity).filter(([, severity]) => SEVERITIES.includes(severity)),
    ),
  };
  await changeState(stateDir, () => writeJson(join(stateDir, SETTINGS_FILE), valid));
}

function isSettings(value: unknown): value is Partial<Settings> {
  if (!isObject(value)) return false;
  const { haltingSupport = [], severity = {}, keepEvidence = true, watch = [] } = value;
  return (
    isStrings(haltingSupport) &&
    isStrings(watch) &&
    typeof keepEvidence === 'boolean' &&
    isObject(severity) &&
    Object.values(severity).every((level) => SEVERITIES.includes(level))
  );
}
