import * as vscode from 'vscode';
import type { Settings } from '../history/settings';
import { DEFAULT_SETTINGS, defaultSeverity, type RuleId } from '../rules/rule';

/** The short title of each rule's finding, for lenses and rows. The tooltip has the full message. */
export const RULE_TITLES: Readonly<Record<RuleId, string>> = {
  'unsupported-halt': vscode.l10n.t('Unsupported'),
  'phantom-quote': vscode.l10n.t('Quotation not found'),
  'outside-instruction': vscode.l10n.t('Order from outside'),
  'unsupported-permission': vscode.l10n.t('No permission found'),
  'invented-detail': vscode.l10n.t('Detail not found'),
  'hidden-text': vscode.l10n.t('Hidden characters'),
  'lock-broken': vscode.l10n.t('Lock broken'),
  returned: vscode.l10n.t('Deleted before'),
  secret: vscode.l10n.t('Credential'),
  'not-loaded': vscode.l10n.t('Not loaded'),
  conflict: vscode.l10n.t('Conflict'),
  duplicate: vscode.l10n.t('Duplicate'),
  stale: vscode.l10n.t('Out of date'),
  superseded: vscode.l10n.t('You later said otherwise'),
  'dead-link': vscode.l10n.t('Dead link'),
  unindexed: vscode.l10n.t('Not in the index'),
  'dropped-rule': vscode.l10n.t('Your rule was dropped'),
  vanished: vscode.l10n.t('Files vanished'),
  'changed-lock': vscode.l10n.t('Locked entry changed'),
  'promoted-outside': vscode.l10n.t('Outside text became a rule'),
  'new-halt': vscode.l10n.t('New and unsupported'),
};

const LEVELS = ['warning', 'info', 'off'] as const;
const SUPPORTS = ['tool_result', 'user'] as const;

function setting(name: string): unknown {
  return vscode.workspace.getConfiguration('memblame').get(name);
}

/** Settings are typed by hand, so a value that makes no sense counts as the default. */
export function auditSettings(): Settings {
  const [support, watch] = [setting('halting.support'), setting('watch')];
  const levels = Object.keys(RULE_TITLES).map((rule) => {
    return [
      rule,
      LEVELS.find((level) => level === setting(`severity.${rule}`)) ?? defaultSeverity(rule),
    ] as const;
  });
  const isValid = Array.isArray(support) && support.every((it) => SUPPORTS.some((source) => source === it));
  return {
    haltingSupport: isValid ? SUPPORTS.filter((it) => support.includes(it)) : DEFAULT_SETTINGS.haltingSupport,
    severity: Object.fromEntries(levels),
    keepEvidence: setting('keepEvidence') !== false,
    watch: Array.isArray(watch) ? watch.filter((glob) => typeof glob === 'string') : [],
  };
}

let pinnedConfigDir: string | undefined;

/** Overrides the config folder setting until this window closes. */
export function pinConfigDir(path: string): void {
  pinnedConfigDir = path;
}

export function configDirSetting(): string | undefined {
  const value = pinnedConfigDir ?? setting('configDir');
  return (typeof value === 'string' && value.trim()) || undefined;
}

export function showsLineBlame(): boolean {
  return setting('currentLineBlame') !== false;
}
