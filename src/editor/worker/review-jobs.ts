import { logOf, sidesOf, type Sides } from '../../audit/changes/changes';
import type { Change, LoggedVersion } from '../../audit/changes/review';
import type { Plan, StoredFile } from '../../edits/plan';
import { writeSettings, type Settings } from '../../history/settings';
import type { StoreHistory } from '../../history/store-history';
import { planIndexUpdate } from '../../proposals/index-update';
import { planRestore, planRevert, type RevertChoice } from '../../proposals/reverting';
import { describeForgetting, forgetAll } from '../../protection/forget-all';
import type { WindowState } from './window-state';

/** Identifies the version of a change that the user was shown. */
export type ShownChange = Pick<Change, 'store' | 'file' | 'version'>;

export interface FileWithHistory extends StoredFile {
  readonly isDeleted: boolean;
  /** When its latest version was first seen. */
  readonly time: string;
}

export class ReviewJobs {
  constructor(private readonly window: WindowState) {}

  sidesOfChange({ store, file }: StoredFile, list: 'changes' | 'logged'): Sides | undefined {
    return sidesOf(this.#history(store), file, list);
  }

  /** A version, and the one before it. */
  sidesOfVersion({ store, file }: StoredFile, id: string): Sides | undefined {
    const history = this.#history(store);
    const versions = history.files.get(file) ?? [];
    const at = versions.findIndex((version) => version.id === id);
    if (at < 0 || history.bytesOf(versions[at]) === undefined) return undefined;
    return { before: history.textOf(versions[at - 1]), after: history.textOf(versions[at]) };
  }

  recordedFiles(stores: readonly string[]): FileWithHistory[] {
    return stores.flatMap((store) =>
      [...this.#history(store).files].flatMap(([file, versions]) => {
        const latest = versions.at(-1);
        return latest ? { store, file, isDeleted: latest.hash === null, time: latest.time } : [];
      }),
    );
  }

  log({ store, file }: StoredFile): LoggedVersion[] {
    return logOf(this.#history(store), file);
  }

  accept(changes: readonly ShownChange[]): Promise<void> {
    return this.window.state.accept(changes);
  }

  planRevert(changes: readonly ShownChange[], choice: RevertChoice): Plan {
    return planRevert(changes, (store) => this.#history(store), choice);
  }

  planRestore(file: StoredFile, hash: string): Plan {
    return planRestore(file, hash, (store) => this.#history(store));
  }

  planIndexUpdate({ store, file }: StoredFile): Plan | undefined {
    return planIndexUpdate(this.#history(store), file);
  }

  /** Resolves to what was done, as sentences. */
  async forget(configDir: string | undefined): Promise<string[]> {
    const { stateDir } = this.window;
    return describeForgetting(await forgetAll({ stateDir, configDir }));
  }

  mirrorSettings(settings: Settings): Promise<void> {
    return writeSettings(this.window.stateDirToWrite(), settings);
  }

  #history(store: string): StoreHistory {
    return this.window.state.history(store);
  }
}
