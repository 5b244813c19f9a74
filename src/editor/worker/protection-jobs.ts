import { agentById, optionsFor } from '../../agents/registry';
import type { Scope } from '../../audit/request';
import { agentWith } from '../../protection/agent-with';
import {
  guardChoices,
  guardStatus,
  installGuard,
  uninstallGuard,
  type GuardChoice,
  type GuardSetup,
  type GuardStatus,
} from '../../protection/guard-install';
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

  guardChoices(scope: Scope): GuardChoice[] {
    return guardChoices(this.#folders(scope));
  }

  async installGuard(scope: Scope, agent: string): Promise<GuardStatus & { description: string }> {
    const setup = this.#guardSetup(scope, agent);
    return { ...(await installGuard(setup)), description: agentWith('guard', setup).guard.describe() };
  }

  guardStatus(scope: Scope, agent: string): GuardStatus {
    return guardStatus(this.#guardSetup(scope, agent));
  }

  uninstallGuard(scope: Scope, agent: string): ReturnType<typeof uninstallGuard> {
    return uninstallGuard(this.#guardSetup(scope, agent));
  }

  async takeRetentionOffer(scope: Scope): Promise<RetentionOffer | undefined> {
    const agent = agentWith('retention');
    if (!this.window.report?.stores.some((store) => store.agent === agent.id && store.kind === 'memory'))
      return undefined;
    const retention = await takeRetentionOffer(scope, this.window.stateDirToWrite());
    if (!retention) return undefined;
    const problems = retentionProblems(retention.settings);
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

  #guardSetup(scope: Scope, agent: string): GuardSetup {
    // The build puts the guard's bundles next to the worker's.
    return { ...optionsFor(agentById(agent), this.#folders(scope)), bundles: __dirname };
  }

  #folders({ agent, configDir }: Scope): ProtectionFolders {
    return { stateDir: this.window.stateDirToWrite(), agent, configDir };
  }
}
