import type { Locations } from '../agents/agent';
import { memoryFolders } from '../agents/registry';
import { causeOf } from '../history/refusal';
import { refuseStateInside } from '../history/state-folder';
import type { SavedState } from './saved-state';

/** One audit's use of the state folder. A folder that cannot be used does not stop the audit. */
export class StateAccess {
  /** The first thing that went wrong. */
  problem: string | null = null;

  constructor(
    private readonly state: SavedState | undefined,
    private readonly locations: Locations,
    private readonly signal: AbortSignal | undefined,
  ) {}

  /** Undefined if the work failed, or there is no state folder. */
  async attempt<T>(work: (state: SavedState) => Promise<T>): Promise<T | undefined> {
    if (!this.state) return undefined;
    try {
      refuseStateInside(this.state.stateDir, memoryFolders(this.locations));
      return await work(this.state);
    } catch (error) {
      this.signal?.throwIfAborted();
      this.problem ??= causeOf(error);
      return undefined;
    }
  }
}
