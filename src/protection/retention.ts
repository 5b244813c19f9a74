// How long the client keeps transcripts, which are the evidence for every verdict.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { t } from '@vscode/l10n';
import { locate } from '../agents/claude-code/locate';
import { cleanupDays, raiseCleanupDays, userSettingsPath } from '../agents/claude-code/settings';
import type { Scope } from '../audit/request';
import { Refusal } from '../history/refusal';
import { changeState, writeJson } from '../history/state-folder';
import { editSettingsFile, problemsOf, readSettingsFile } from './settings-file';

export interface Retention {
  readonly days: number;
  /** The settings file that decides it; null for the client's default. */
  readonly setIn: string | null;
  /** The person's own settings. A project's win over them. */
  readonly settings: string;
}

/** Longer keeps the evidence for older memories, and takes more of the disk. */
export const SUGGESTED_DAYS = 365;
const OFFERED_FILE = 'retention-offered.json';

export function retentionOf({ workspaces, configDir }: Scope): Retention {
  const trusted = workspaces.filter((workspace) => workspace.trusted);
  const locations = locate({ workspaces: trusted, configDir, home: homedir(), env: process.env });
  return { ...cleanupDays(locations), settings: userSettingsPath(locations.configDir) };
}

/**
 * The retention, if now is the one time to offer to raise it. Of all windows, only one ever gets it.
 * Someone who chose a period is not asked.
 */
export async function takeRetentionOffer(scope: Scope, stateDir: string): Promise<Retention | undefined> {
  const offered = join(stateDir, OFFERED_FILE);
  if (existsSync(offered)) return undefined;
  const retention = retentionOf(scope);
  if (retention.setIn !== null) return undefined;
  return changeState(stateDir, () => {
    if (existsSync(offered)) return undefined;
    writeJson(offered, { time: new Date().toISOString() });
    return retention;
  });
}

/** Changes the person's own settings, never downwards. Resolves to what holds afterwards, and why if that is less. */
export async function raiseRetention(
  scope: Scope,
  stateDir: string,
  days = SUGGESTED_DAYS,
): Promise<Retention & { problems: string[] }> {
  if (!Number.isSafeInteger(days) || days < 1) throw new Refusal(t('{0} is not a number of days.', days));
  const { settings } = retentionOf(scope);
  await changeState(stateDir, () =>
    editSettingsFile(settings, stateDir, (draft) => raiseCleanupDays(draft, days)),
  );
  const now = retentionOf(scope);
  const problems = readSettingsFile(settings, (text) => problemsOf(settings, text));
  if (now.days < days && now.setIn !== null)
    problems.push(
      now.days === 1
        ? t('{0} sets {1} day, which wins in this project.', now.setIn, now.days)
        : t('{0} sets {1} days, which wins in this project.', now.setIn, now.days),
    );
  return { ...now, problems };
}
