import { memoryFolders, type Locations } from '../agents/claude-code/locate';
import { denyRulesAt } from '../agents/claude-code/settings';
import { withAddedLinesApart } from '../audit/added-lines';
import type { KnownOf } from '../audit/heritage';
import { Auditor, reportByTranscripts } from '../audit/auditor';
import { withLocks } from '../audit/lock-marks';
import { reportOf, type Reading } from '../audit/reading';
import type { Report } from '../audit/report';
import type { AuditRequest } from '../audit/request';
import { recover } from '../edits/transaction';
import { cacheChoice } from '../history/disk-cache';
import { keptIds } from '../history/kept';
import { locksIn } from '../history/locks';
import { causeOf } from '../history/refusal';
import { SeenFolders } from '../history/seen-folders';
import type { Settings } from '../history/settings';
import { changeState, keyOfStore, readState, refuseStateInside } from '../history/state-folder';
import { StoreHistory } from '../history/store-history';
import { Attribution, type Save } from './attribution';
import { reviewOf } from './changes';
import { Inheritance } from './inheritance';
import { KeptEvidence } from './kept-evidence';
import { PromptMatches } from './prompt-matches';
import { recollect, type Memories } from './recollection';
import { NO_REVIEW, type Change, type Review } from './review';
import { Rewrites } from './rewrites';
import { followedFolders, isStillSo, newlySeen, sightsOf } from './sighting';

export interface LookRequest extends Omit<AuditRequest, 'kept' | 'watch'> {
  readonly settings: Settings;
  /** What the person has saved in the editor since the last look. */
  readonly saved?: readonly Save[];
}

export interface Look {
  readonly report: Report;
  readonly locations: Locations;
  readonly reading: Reading;
  /** Worked out on request, as it reads every changed file's history. */
  readonly review: () => Review;
  /** Why the state folder could not be read or written. The audit goes on without that part. */
  readonly stateProblem: string | null;
}

interface Kept {
  readonly history: StoreHistory;
  readonly attribution: Attribution;
  readonly evidence: KeptEvidence;
  readonly rewrites: Rewrites;
}

/** Audits a workspace with all that the state folder remembers, and adds to that. Keep one alive, as an `Auditor`. */
export class Inspector {
  readonly #seen: SeenFolders;
  readonly #prompts = new PromptMatches();
  readonly #stores = new Map<string, Kept>();

  constructor(
    readonly stateDir: string,
    readonly auditor = new Auditor(),
  ) {
    this.#seen = new SeenFolders(stateDir);
  }

  /** Rejects with whatever `request.onProgress` throws. */
  async look(request: LookRequest): Promise<Look> {
    let stateProblem: string | null = null;
    await recover(this.stateDir).catch((error: unknown) => (stateProblem = causeOf(error)));
    const reading = this.#auditorFor(request).read({ ...request, watch: request.settings.watch });
    const attempt = async <T>(work: () => Promise<T>): Promise<T | undefined> => {
      try {
        refuseStateInside(this.stateDir, memoryFolders(reading.locations));
        return await work();
      } catch (error) {
        stateProblem ??= causeOf(error);
        return undefined;
      }
    };
    await attempt(() => this.#record(reading, request));
    const report = await attempt(() => this.judge(reading, request));
    const { locations } = reading;
    if (!report) {
      const plain = reportByTranscripts(reading, { ...request, kept: [] });
      return { report: plain, locations, reading, review: () => NO_REVIEW, stateProblem };
    }

    const unsaved = this.#followed(reading).filter(({ evidence }) => evidence.hasUnsaved);
    if (unsaved.length > 0)
      await attempt(() =>
        changeState(this.stateDir, () => unsaved.forEach(({ evidence }) => evidence.save())),
      );
    return { report, locations, reading, review: () => this.#review(reading, report, request), stateProblem };
  }

  /** Records nothing, so it also serves for text that may never reach the disk. */
  async judge(reading: Reading, request: LookRequest): Promise<Report> {
    const kept = await keptIds(this.stateDir);
    const memories = this.#memoriesOf(reading, request);
    const { histories, evidence } = memories;
    const { reading: parted, knownOf } = withAddedLinesApart(reading, (one) => recollect(one, memories));
    const locks = await locksIn(this.stateDir);
    const report = withLocks(
      reportOf(parted, { ...request, kept }, knownOf),
      reading,
      locks,
      request.settings,
      denyRulesAt,
    );
    const gaps = [...histories, ...evidence, this.#prompts].flatMap((one) => one.gaps);
    return { ...report, gaps: [...report.gaps, ...gaps] };
  }

  /** What is known of a reading's statements, with all that the state folder remembers. Records nothing. */
  recall(reading: Reading, request: LookRequest): KnownOf {
    return recollect(reading, this.#memoriesOf(reading, request));
  }

  history(store: string): StoreHistory {
    return this.#keptFor(store).history.refresh();
  }

  /** Marks changes as reviewed, as far as they were shown. */
  async accept(changes: readonly Pick<Change, 'store' | 'version'>[]): Promise<void> {
    if (changes.length === 0) return;
    await changeState(this.stateDir, () => {
      for (const store of new Set(changes.map((change) => change.store))) {
        const own = changes.filter((change) => change.store === store);
        this.history(store).amend(own.map(({ version }) => ({ id: version, accepted: true })));
      }
    });
  }

  /** The bytes are saved first, and their writers looked for outside the lock: that can take long. */
  async #record(reading: Reading, { workspaces, saved = [] }: LookRequest): Promise<void> {
    const seen = await readState(this.stateDir, () => this.#seen.refresh());
    const followed = this.#followed(reading);
    const sights = (history: StoreHistory): ReturnType<typeof sightsOf> =>
      sightsOf(reading, history.refresh(), seen);
    const fresh = new Set<string>();
    if (newlySeen(reading, seen).length > 0 || followed.some(({ history }) => sights(history).length > 0)) {
      await changeState(this.stateDir, () => {
        seen
          .refresh()
          .followMoves([...reading.locations.looked, ...followed.map(({ history }) => history.store)]);
        for (const { history } of followed) {
          const still = sights(history).filter((sight) => isStillSo(history.store, sight));
          for (const { id } of history.record(still)) fresh.add(id);
        }
        seen.add(newlySeen(reading, seen));
      });
    }
    const mayRunGit = workspaces.every(({ trusted }) => trusted);
    for (const { history, attribution } of followed) {
      const amendments = attribution.amendments({ sessions: reading.sessions, saved, mayRunGit, fresh });
      if (amendments.length > 0) await changeState(this.stateDir, () => history.amend(amendments));
    }
  }

  #auditorFor({ settings }: LookRequest): Auditor {
    return this.auditor.useCache(cacheChoice(this.stateDir, settings));
  }

  #memoriesOf(reading: Reading, { settings }: LookRequest): Memories {
    this.#seen.refresh();
    const followed = this.#followed(reading);
    return {
      histories: followed.map(({ history }) => history.refresh()),
      evidence: settings.keepEvidence === false ? [] : followed.map(({ evidence }) => evidence.refresh()),
      inheritances: followed.map((kept) => inheritanceOf(kept, reading, settings)),
      prompts: this.#prompts,
    };
  }

  #review(reading: Reading, report: Report, { settings }: LookRequest): Review {
    const stores = followedFolders(reading, this.#seen).map(({ path, globs }) => {
      const { history, evidence } = this.#keptFor(path);
      return {
        history: history.refresh(),
        kind: globs ? ('instructions' as const) : ('memory' as const),
        sourceOf: (file: string, text: string) => evidence.of(file, text)?.source ?? 'unknown',
        inheritance: inheritanceOf(this.#keptFor(path), reading, settings),
        settings,
      };
    });
    return reviewOf(stores, report);
  }

  #followed(reading: Reading): Kept[] {
    return followedFolders(reading, this.#seen).map(({ path }) => this.#keptFor(path));
  }

  #keptFor(store: string): Kept {
    // The path may come to lead elsewhere while a window is open.
    const key = `${keyOfStore(store)} ${store}`;
    const known = this.#stores.get(key);
    if (known) return known;
    const history = new StoreHistory(this.stateDir, store);
    const kept = {
      history,
      attribution: new Attribution(history),
      evidence: new KeptEvidence(this.stateDir, store),
      rewrites: new Rewrites(history),
    };
    this.#stores.set(key, kept);
    return kept;
  }
}

function inheritanceOf({ rewrites, evidence }: Kept, reading: Reading, settings: Settings): Inheritance {
  return new Inheritance(rewrites, reading, settings.keepEvidence === false ? undefined : evidence);
}
