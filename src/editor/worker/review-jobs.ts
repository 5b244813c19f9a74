import { sidesOf, type Sides } from '../../audit/changes/file-versions';
import type { Change, LoggedVersion, LostNote } from '../../audit/changes/review';
import { dismiss } from '../../audit/recovery/recovery';
import type { Plan, StoredFile } from '../../edits/plan';
import { writeSettings, type Settings } from '../../history/settings';
import type { StoreHistory } from '../../history/store-history';
import { planIndexUpdate } from '../../proposals/index-update';
import { describeIncomplete, planRecovery, planRestoreAny } from '../../proposals/recovering';
import { planRevert, type RevertChoice } from '../../proposals/reverting';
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
  async sidesOfVersion({ store, file }: StoredFile, id: string): Promise<Sides | undefined> {
    const recovered = (await this.window.recovery()).historyOf(store).versionsOf(file);
    const found = recovered.find(({ version }) => version.id === id);
    if (found) return found.sides;
    const history = this.#history(store);
    const versions = history.files.get(file) ?? [];
    const at = versions.findIndex((version) => version.id === id);
    if (at < 0 || history.bytesOf(versions[at]) === undefined) return undefined;
    return { before: history.textOf(versions[at - 1]), after: history.textOf(versions[at]) };
  }

  /** The last text that the transcripts show of a file. */
  async lastText({ store, file }: StoredFile): Promise<string | undefined> {
    const states = (await this.window.recovery()).historyOf(store).statesOf(file);
    return states.findLast(({ text, part }) => text && !part)?.text ?? undefined;
  }

  async recordedFiles(stores: readonly string[]): Promise<FileWithHistory[]> {
    const saved = stores.flatMap((store) =>
      [...this.#history(store).files].flatMap(([file, versions]) => {
        const latest = versions.at(-1);
        return latest ? { store, file, isDeleted: latest.hash === null, time: latest.time } : [];
      }),
    );
    const lost = (await this.window.recovery())
      .lostNotes()
      .filter(({ store, file }) => !saved.some((one) => one.store === store && one.file === file))
      .map(({ store, file, lastSeen }) => ({
        store,
        file,
        isDeleted: true,
        time: lastSeen.time ?? new Date(0).toISOString(),
      }));
    return [...saved, ...lost];
  }

  async log({ store, file }: StoredFile): Promise<LoggedVersion[]> {
    return (await this.window.recovery()).logOf(store, file);
  }

  accept(changes: readonly ShownChange[]): Promise<void> {
    return this.window.state.accept(changes);
  }

  dismiss(notes: readonly LostNote[]): Promise<void> {
    return dismiss(this.window.stateDirToWrite(), notes);
  }

  planRevert(changes: readonly ShownChange[], choice: RevertChoice): Plan {
    return planRevert(changes, (store) => this.#history(store), choice);
  }

  async planRestore(file: StoredFile, hash: string): Promise<Plan> {
    return planRestoreAny(file, hash, (await this.window.recovery()).historyOf);
  }

  /** Also resolves to the sentences on what is left out. */
  async planRecovery(notes: readonly LostNote[]): Promise<{ plan: Plan; caveats: string[] }> {
    const plan = planRecovery(notes, (await this.window.recovery()).historyOf);
    return { plan, caveats: describeIncomplete(plan) };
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
