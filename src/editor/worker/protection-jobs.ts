import type { Scope } from '../../audit/request';
import { agentWith } from '../../protection/agent-with';
import { guardStatus, installGuard, uninstallGuard, type GuardStatus } from '../../protection/guard-install';
import {
  lockEntry,
  restoreLock,
  unlockEntry,
  type LockResult,
  type LockRestoration,
  type LockTarget,
} from '../../protection/locking';
import {
  raiseRetention,
  retentionProblems,
  SUGGESTED_DAYS,
  takeRetentionOffer,
} from '../../protection/retention';
import type { ProtectionFolders } from '../../protection/settings-file';
import type { WindowState } from './window-state';

export interface RetentionOffer {
  /** The names of the agent and of its setting. */
  readonly agent: string;
  readonly setting: string;
  readonly days: number;
  readonly suggested: number;
  readonly problems: readonly string[];
}

export class ProtectionJobs {
  constructor(private readonly window: WindowState) {}

  lock(target: LockTarget, scope: Scope): Promise<LockResult> {
    return lockEntry(target, this.#folders(scope));
  }

  unlock(target: LockTarget): Promise<LockResult> {
    return unlockEntry(target, this.window.stateDir);
  }

  restoreLock(target: LockTarget): Promise<LockRestoration> {
    return restoreLock(target, this.window.stateDir);
  }

  async installGuard(scope: Scope): Promise<GuardStatus & { description: string }> {
    // The build puts the guard's bundles next to the worker's.
    const status = await installGuard({ ...this.#folders(scope), bundles: __dirname });
    return { ...status, description: agentWith('guard', scope).guard.describe() };
  }

  guardStatus(scope: Scope): GuardStatus {
    return guardStatus({ ...this.#folders(scope), bundles: __dirname });
  }

  uninstallGuard(scope: Scope): ReturnType<typeof uninstallGuard> {
    return uninstallGuard(this.#folders(scope));
  }

  async takeRetentionOffer(scope: Scope): Promise<RetentionOffer | undefined> {
    const retention = await takeRetentionOffer(scope, this.window.stateDirToWrite());
    if (!retention) return undefined;
    const problems = retentionProblems(retention.settings);
    const agent = agentWith('retention');
    return {
      agent: agent.name,
      setting: agent.retention.setting,
      days: retention.days,
      suggested: SUGGESTED_DAYS,
      problems,
    };
  }

  raiseRetention(scope: Scope): ReturnType<typeof raiseRetention> {
    return raiseRetention(scope, this.window.stateDirToWrite());
  }

  #folders({ agent, configDir }: Scope): ProtectionFolders {
    return { stateDir: this.window.stateDirToWrite(), agent, configDir };
  }
}
