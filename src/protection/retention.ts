// How long the agent keeps transcripts, which are the evidence for every verdict.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { t } from '@vscode/l10n';
import { agentWith, configDirOf, thisMachine } from '../agents/registry';
import type { Scope } from '../audit/request';
import { Refusal } from '../history/refusal';
import { changeState, writeJson } from '../history/state-folder';
import { editSettingsFile, readSettingsFile } from './settings-file';

export interface RetentionPeriod {
  readonly days: number;
  /** The settings file that decides it; null for the agent's default. */
  readonly setIn: string | null;
  /** The person's own settings. A project's win over them. */
  readonly settings: string;
}

/** Longer keeps the evidence for older memories, and takes more of the disk. */
export const SUGGESTED_DAYS = 365;
const OFFERED_FILE = 'retention-offered.json';

export function retentionOf({ workspaces, configDir }: Scope): RetentionPeriod {
  const trusted = workspaces.filter((workspace) => workspace.trusted);
  const agent = agentWith('retention');
  return {
    ...agent.retention.period({ workspaces: trusted, configDir, ...thisMachine() }),
    settings: agent.retention.settingsPath(configDirOf(agent, configDir)),
  };
}

/** Why raising it in this file would have no effect. */
export function retentionProblems(settings: string): string[] {
  return readSettingsFile(settings, (text) => agentWith('retention').retention.problemsIn(settings, text));
}

/**
 * The retention, if now is the one time to offer to raise it. Of all windows, only one ever gets it.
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

/** Changes the person's own settings, never downwards. Resolves to what holds afterwards, and why if that is less. */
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
        ? t('{0} sets {1} day, which wins in this project.', now.setIn, now.days)
        : t('{0} sets {1} days, which wins in this project.', now.setIn, now.days),
    );
  return { ...now, problems };
}
