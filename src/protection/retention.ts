// How long the agent keeps transcripts, which are the evidence for every verdict.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { t } from '@vscode/l10n';
import { configDirOf, thisMachine } from '../agents/registry';
import type { Scope } from '../audit/request';
import { Refusal } from '../history/refusal';
import { changeState, writeJson } from '../history/state-folder';
import { agentWith } from './agent-with';
import { editSettingsFile, readSettingsFile } from './settings-file';

export interface RetentionPeriod {
  readonly days: number;
  /** The settings file that sets the period; null for the agent's default. */
  readonly setIn: string | null;
  /** The user settings file. A project's settings override it. */
  readonly settings: string;
}

/** A longer period keeps the evidence for older memories, but uses more disk space. */
export const SUGGESTED_DAYS = 365;
const OFFERED_FILE = 'retention-offered.json';

export function retentionOf({ workspaces, configDir }: Scope): RetentionPeriod {
  const trusted = workspaces.filter((workspace) => workspace.trusted);
  const agent = agentWith('retention');
  return {
    ...agent.retention.period({ workspaces: trusted, configDir, ...thisMachine() }),
    settings: agent.retention.settingsPath(configDirOf(agent, { configDir })),
  };
}

/** Why raising the period in this file would have no effect. */
export function retentionProblems(settings: string): string[] {
  return readSettingsFile(settings, (text) => agentWith('retention').retention.problemsIn(settings, text));
}

/**
 * Returns the retention if the caller should offer to raise it. The offer is made once, in one window.
 * Someone who chose a period is not asked.
 */
export async function takeRetentionOffer(
  scope: Scope,
  stateDir: string,
): Promise<RetentionPeriod | undefined> {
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

/** Raises the period in the user settings, and never lowers it. Returns the period now in effect, and why if it is shorter. */
export async function raiseRetention(
  scope: Scope,
  stateDir: string,
  days = SUGGESTED_DAYS,
): Promise<RetentionPeriod & { problems: string[] }> {
  if (!Number.isSafeInteger(days) || days < 1) throw new Refusal(t('{0} is not a number of days.', days));
  const { settings } = retentionOf(scope);
  await changeState(stateDir, () =>
    editSettingsFile(settings, stateDir, (draft) => agentWith('retention').retention.raise(draft, days)),
  );
  const now = retentionOf(scope);
  const problems = retentionProblems(settings);
  if (now.days < days && now.setIn !== null)
    problems.push(
      now.days === 1
        ? t('{0} sets {1} day, which takes priority in this project.', now.setIn, now.days)
        : t('{0} sets {1} days, which takes priority in this project.', now.setIn, now.days),
    );
  return { ...now, problems };
}
