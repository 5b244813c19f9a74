import { join } from 'node:path';
import { memoryFolders } from '../../agents/claude-code/locate';
import type { StoreLocation } from '../../agents/claude-code/paths';
import { hookCommandIn, userSettingsPath } from '../../agents/claude-code/settings';
import type { Reading } from '../../audit/reading';
import type { Report } from '../../audit/report';
import { worthALook } from '../../audit/summary';
import { folderOfStore, refuseStateInside } from '../../history/state-folder';
import { SCRIPT } from '../../history/guard-files';
import { configDirOf, readSettingsFile } from '../../protection/settings-file';
import { Inspector, type LookRequest } from '../../review/inspector';
import type { Review } from '../../review/review';
import { stampAt } from '../../transcript/stamp';
import { glance } from './glance';
import { storeOwners } from './listing';

export interface Look {
  /** With unsaved edits. */
  readonly report: Report;
  /** Of what is on disk. */
  readonly review: Review;
  /** Every store and folder of instruction files, whether or not it holds anything yet. */
  readonly locations: readonly StoreLocation[];
  /** In a workspace of several folders: by store, the one folder that loads it. */
  readonly owners: Readonly<Record<string, string>>;
  /** Some memory file is in the history, though it may be gone now. */
  readonly hadMemory: boolean;
  /** The ids of the statements that are worth a look, in order. Finding them needs the languages, which are slow to load. */
  readonly worthALook: readonly string[];
  /** The other files that bear on the answer, which the client, a command or another window may change. */
  readonly inputs: readonly { readonly path: string; readonly stamp: string }[];
  readonly isGuarded: boolean;
  /** Why the state folder could not be used. The audit then goes on without that part. */
  readonly stateProblem: string | null;
}

const CHOICE_FILES = ['format.json', 'kept.json', 'locks.json'];

/** What the worker knows of its window between calls. Every group of jobs is given it. */
export class Inspection {
  readonly inspector: Inspector;
  /** The latest. */
  report: Report | undefined;
  #memoryFolders: readonly string[] = [];
  #last: { readonly look: Look; readonly reading: Reading } | undefined;

  constructor(readonly stateDir: string) {
    this.inspector = new Inspector(stateDir);
  }

  async look(request: LookRequest): Promise<Look> {
    const { unsaved = {} } = request;
    const settings = userSettingsPath(configDirOf({ ...request, stateDir: this.stateDir }));
    // Each is stamped before it is read, so that a change in between counts as one.
    const choices = stamped([settings, ...CHOICE_FILES.map((name) => join(this.stateDir, name))]);
    // A save may reach the disk before the editor reports it.
    const typed = Object.entries(unsaved).map(([path, text]) => ({ path, text }));
    const look = await this.inspector.look({ ...request, saved: [...(request.saved ?? []), ...typed] });
    const { report, locations, stateProblem } = look;
    this.report = report;
    this.#memoryFolders = memoryFolders(locations);
    // A write that fails touches its file too, and would be tried again without end.
    const logs = stamped(stateProblem ? [] : locations.stores.map(({ path }) => this.#logOf(path)));
    let review = look.review();
    // An unsaved edit must not hide what an agent wrote to the same file.
    if (review.changes.some(({ path }) => path in unsaved))
      review = (await this.inspector.look({ ...request, unsaved: {} })).review();

    const result = {
      report,
      review,
      locations: locations.stores,
      owners: storeOwners({ ...request, watch: request.settings.watch }),
      hadMemory:
        !stateProblem &&
        locations.stores.some(({ path, globs }) => !globs && this.inspector.history(path).files.size > 0),
      worthALook: report.stores.flatMap(worthALook).map(({ statement }) => statement.id),
      inputs: [...choices, ...logs],
      isGuarded: hasGuard(settings),
      stateProblem,
    };
    this.#last = { look: result, reading: look.reading };
    return result;
  }

  /** The last look, with what was written since judged ahead of the next. */
  async glance(request: LookRequest): Promise<Look | undefined> {
    if (!this.#last) return undefined;
    const { look, reading } = this.#last;
    const report = await glance(this.inspector, request, { reading, report: look.report });
    return report && { ...look, report };
  }

  /** Refuses a state folder that lies in a store. */
  stateDirToWrite(): string {
    refuseStateInside(this.stateDir, this.#memoryFolders);
    return this.stateDir;
  }

  #logOf(store: string): string {
    return join(folderOfStore(this.stateDir, store), 'versions.jsonl');
  }
}

function stamped(paths: readonly string[]): Look['inputs'] {
  return paths.map((path) => ({ path, stamp: stampAt(path) }));
}

function hasGuard(settings: string): boolean {
  try {
    return readSettingsFile(settings, (text) => hookCommandIn(text, SCRIPT.copy)) !== undefined;
  } catch {
    // The commands that change this file say what is wrong with it.
    return false;
  }
}
