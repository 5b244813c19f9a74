import { join } from 'node:path';
import { t } from '@vscode/l10n';
import type { StoreLocation } from '../../agents/agent';
import { layoutAt, memoryFolders } from '../../agents/registry';
import { concernsOf, type Concern } from '../../audit/attention';
import { withLosses, withUncheckedDistrust } from '../../audit/changes/open-findings';
import type { LostNote, Review } from '../../audit/changes/review';
import { AuditContext } from '../../audit/context';
import { audit, type Audit } from '../../audit/pipeline';
import { Recovery } from '../../audit/recovery/recovery';
import type { Report } from '../../audit/report';
import type { AuditRequest } from '../../audit/request';
import type { SavedState } from '../../audit/saved-state';
import { worthALook } from '../../audit/unchecked';
import { Refusal } from '../../history/refusal';
import { folderOfStore, refuseStateInside } from '../../history/state-folder';
import type { Layout } from '../../memory/layout';
import { answersFileOf } from '../../opinions/kept-answers';
import { guardIn, isGuardInstalled } from '../../protection/guard-install';
import { stampAt } from '../../transcripts/stamp';
import { storeOwners } from './listing';

export interface WindowAudit {
  /** The report, including unsaved edits. */
  readonly report: Report;
  /** The changes on disk, without unsaved edits. */
  readonly review: Review;
  /** The notes that only the transcripts still hold. */
  readonly lost: readonly LostNote[];
  /** Every store and folder of instruction files, whether or not it holds anything yet. */
  readonly locations: readonly StoreLocation[];
  /** The layout of each location, by its path. */
  readonly layouts: Readonly<Record<string, Layout>>;
  /** In a workspace of several folders: by store, the one folder that loads it. */
  readonly owners: Readonly<Record<string, string>>;
  /** Whether the history has any memory file, even one that is now deleted. */
  readonly hadMemory: boolean;
  /** The ids of the statements that are worth a look, in order. Finding them needs the languages, which are slow to load. */
  readonly worthALook: readonly string[];
  /** The few notes that most need attention, as `check` has them. */
  readonly attention: readonly Concern[];
  /** The other files that affect the result. The agent, a command or another window may change them. */
  readonly inputs: readonly { readonly path: string; readonly stamp: string }[];
  readonly isGuarded: boolean;
  /** Why the state folder could not be used. The audit then goes on without that part. */
  readonly stateProblem: string | null;
}

const CHOICE_FILES = ['format.json', 'kept.json', 'locks.json'];

/** What the worker knows of its window between calls. Every group of jobs is given it. */
export class WindowState {
  readonly context: AuditContext;
  readonly state: SavedState;
  /** The latest audit. */
  audit: Audit | undefined;
  #request: AuditRequest | undefined;

  constructor(readonly stateDir: string) {
    this.context = new AuditContext(stateDir);
    this.state = this.context.state as SavedState;
  }

  get report(): Report | undefined {
    return this.audit?.report;
  }

  async runAudit(request: AuditRequest): Promise<WindowAudit> {
    const { unsaved = {} } = request;
    const folders = { configDir: request.configDir, stateDir: this.stateDir };
    const { settings } = guardIn(folders);
    // Stamp each file before the audit reads it, so that a change in between is noticed.
    const choices = stamped([settings, ...CHOICE_FILES.map((name) => join(this.stateDir, name))]);
    // A save may reach the disk before the editor reports it.
    const typed = Object.entries(unsaved).map(([path, text]) => ({ path, text }));
    this.audit = await audit({ ...request, saved: [...(request.saved ?? []), ...typed] }, this.context);
    this.#request = request;
    const { report, locations, stateProblem } = this.audit;
    // A failed write also changes its file's stamp, so watching the logs would retry it forever.
    const logs = stamped(stateProblem ? [] : locations.stores.flatMap(({ path }) => this.#logsOf(path)));
    let review = await this.audit.review();
    // An unsaved edit must not hide what an agent wrote to the same file.
    if (review.changes.some(({ path }) => path in unsaved))
      review = await (await audit({ ...request, unsaved: {} }, this.context)).review();

    return {
      report,
      review,
      lost: stateProblem ? [] : await new Recovery(this.audit, this.state).listedNotes(),
      locations: locations.stores,
      layouts: Object.fromEntries(locations.stores.map(({ path }) => [path, layoutAt(path)])),
      owners: storeOwners({ ...request, watch: request.settings.watch }),
      hadMemory:
        !stateProblem &&
        locations.stores.some(({ path, globs }) => !globs && this.state.history(path).files.size > 0),
      worthALook: report.stores.flatMap(worthALook).map(({ statement }) => statement.id),
      attention: concernsOf(
        withUncheckedDistrust(withLosses(report, review, request.settings), request.settings),
      ),
      inputs: [...choices, ...logs],
      isGuarded: isGuardInstalled(folders),
      stateProblem,
    };
  }

  /** What the transcripts can bring back. It reads them if the latest audit had no need to. */
  recovery(): Promise<Recovery> {
    if (!this.audit || !this.#request) throw new Refusal(t('Memory has not been read yet.'));
    const { settings, workspaces } = this.#request;
    return Recovery.of(this.audit, { settings, workspaces }, this.context);
  }

  /** Refuses a state folder that lies in a store. */
  stateDirToWrite(): string {
    refuseStateInside(this.stateDir, this.audit ? memoryFolders(this.audit.locations) : []);
    return this.stateDir;
  }

  #logsOf(store: string): string[] {
    return [join(folderOfStore(this.stateDir, store), 'versions.jsonl'), answersFileOf(this.stateDir, store)];
  }
}

function stamped(paths: readonly string[]): WindowAudit['inputs'] {
  return paths.map((path) => ({ path, stamp: stampAt(path) }));
}
