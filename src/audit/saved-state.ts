// The state folder, as an audit uses it.
import { keptIds } from '../history/kept';
import { locksIn, type Lock } from '../history/locks';
import { SeenFolders } from '../history/seen-folders';
import type { Settings } from '../history/settings';
import { changeState, keyOfStore, readState } from '../history/state-folder';
import { sinceReview, StoreHistory } from '../history/store-history';
import { KeptAnswers } from '../opinions/kept-answers';
import { withOpinions } from '../opinions/source-verdicts';
import type { TraceOf } from '../provenance/tracing';
import type { ProvenanceOf } from '../rules/provenance';
import type { Gap } from '../transcripts/event';
import type { JobRunner } from '../transcripts/jobs';
import type { Transcripts } from '../transcripts/sessions';
import { Attribution, type Save } from './changes/attribution';
import { reviewOf } from './changes/changes';
import { followedFolders, matchesDisk, newlySeen, observationsOf } from './changes/observations';
import { NO_REVIEW, type Change, type Review } from './changes/review';
import type { Memory, ReadStore } from './memory-reading';
import { Inheritance } from './recall/inheritance';
import { KeptEvidence } from './recall/kept-evidence';
import { Rewrites } from './recall/past-rewrites';
import { PromptMatches } from './recall/prompt-matches';
import { recall } from './recall/recall';
import type { Report } from './report';
import type { Scope } from './request';
import type { Tracing } from './search/search-transcripts';

/** What the state folder holds on a workspace, at one moment. */
export interface Remembered {
  /** The ids of the statements that the user chose to keep. */
  readonly kept: readonly string[];
  readonly locks: readonly Lock[];
  readonly gaps: readonly Gap[];
  /** One of these two changes whenever `recall` may answer differently for the same files and transcripts. */
  readonly revision: unknown;
  evidenceRevision(): string;
  /** The checked answers of a model, for each store. */
  readonly answers: readonly KeptAnswers[];
  /** Adds to the traces what the transcripts no longer show, and then the second opinions. */
  recall(stores: readonly ReadStore[], trace: TraceOf, tracing: Tracing): ProvenanceOf;
  /** What `recall` could not read of the prompt history. */
  promptGaps(): readonly Gap[];
  review(report: Report, search: () => Promise<Tracing>): Promise<Review>;
}

export interface WriterSearch extends Pick<Scope, 'workspaces'> {
  readonly transcripts: Transcripts;
  readonly jobs: JobRunner;
  readonly saved?: readonly Save[];
}

/** All that is saved on one store. */
interface SavedStore {
  readonly history: StoreHistory;
  readonly attribution: Attribution;
  readonly evidence: KeptEvidence;
  readonly answers: KeptAnswers;
  readonly rewrites: Rewrites;
}

/** Reads and writes the state folder. A file is read again only after it has changed. */
export class SavedState {
  readonly #seen: SeenFolders;
  readonly #prompts = new PromptMatches();
  /** The ids of the versions whose writer was never looked for. They are kept when an audit is cancelled. */
  readonly #fresh = new Set<string>();
  readonly #stores = new Map<string, SavedStore>();

  constructor(readonly stateDir: string) {
    this.#seen = new SeenFolders(stateDir);
  }

  history(store: string): StoreHistory {
    return this.#savedOn(store).history.refresh();
  }

  /** Uses the histories as they were last read, and does not check the disk. */
  hasHistory(memory: Memory): boolean {
    return this.#followed(memory).some(({ history }) => history.files.size > 0);
  }

  /** Saves each file that differs from its history. */
  async recordVersions(memory: Memory): Promise<void> {
    const seen = await readState(this.stateDir, () => this.#seen.refresh());
    const histories = this.#followed(memory).map(({ history }) => history);
    const observations = (history: StoreHistory): ReturnType<typeof observationsOf> =>
      observationsOf(memory, history.refresh(), seen);
    if (newlySeen(memory, seen).length === 0 && histories.every((one) => observations(one).length === 0))
      return;
    await changeState(this.stateDir, () => {
      seen.refresh().followMoves([...memory.locations.looked, ...histories.map(({ store }) => store)]);
      for (const history of histories) {
        const still = observations(history).filter((observation) => matchesDisk(history.store, observation));
        for (const { id } of history.record(still)) this.#fresh.add(id);
      }
      seen.add(newlySeen(memory, seen));
    });
  }

  /** Masks a credential in the evidence that was kept before any note named it. */
  async maskEvidence(memory: Memory): Promise<void> {
    const { credentials } = memory;
    const leaking = this.#followed(memory).filter(({ evidence }) => evidence.shows(credentials));
    if (leaking.length > 0)
      await changeState(this.stateDir, () => leaking.forEach(({ evidence }) => evidence.mask(credentials)));
  }

  /** Notes who made each version that has no writer yet. The search can take long, so it holds no lock. */
  async findWriters(memory: Memory, search: WriterSearch): Promise<void> {
    const { transcripts, jobs, workspaces, saved = [] } = search;
    const fresh = new Set(this.#fresh);
    const mayRunGit = workspaces.every(({ trusted }) => trusted);
    for (const { history, attribution } of this.#followed(memory)) {
      const amendments = await attribution.amendments({ transcripts, jobs, saved, mayRunGit, fresh });
      if (amendments.length > 0) await changeState(this.stateDir, () => history.amend(amendments));
    }
    for (const id of fresh) this.#fresh.delete(id);
  }

  async read(memory: Memory, settings: Settings): Promise<Remembered> {
    const kept = await keptIds(this.stateDir);
    const locks = await locksIn(this.stateDir);
    const folders = followedFolders(memory, this.#seen.refresh());
    const saved = folders.map(({ path }) => this.#savedOn(path));
    const keepsEvidence = settings.keepEvidence !== false;
    const histories = saved.map(({ history }) => history.refresh());
    const evidence = keepsEvidence ? saved.map((one) => one.evidence.refresh()) : [];
    const answers = saved.map((one) => one.answers.refresh());
    const gaps = [...histories, ...evidence, ...answers].flatMap((one) => one.gaps);
    const inheritanceOf = (one: SavedStore, stores: readonly ReadStore[], tracing: Tracing): Inheritance =>
      new Inheritance(one.rewrites, { ...tracing, stores }, keepsEvidence ? one.evidence : undefined);
    return {
      kept,
      locks,
      gaps,
      answers,
      revision: [kept, [...histories, ...answers].map(({ revision }) => revision), gaps],
      evidenceRevision: () => evidence.map(({ revision }) => revision).join(),
      recall: (stores, trace, tracing) => {
        const local = recall(
          { ...memory, stores, trace },
          {
            histories,
            evidence,
            inheritances: saved.map((one) => inheritanceOf(one, stores, tracing)),
            prompts: this.#prompts,
          },
        );
        return withOpinions(stores, local, answers);
      },
      promptGaps: () => this.#prompts.gaps,
      review: async (report, search) => {
        const files = histories.flatMap((history) => [...history.refresh().files.values()]);
        if (files.every((versions) => sinceReview(versions).later.length === 0)) return NO_REVIEW;
        const tracing = await search();
        return reviewOf(
          saved.map((one, at) => ({
            history: one.history,
            kind: folders[at]?.globs ? 'instructions' : 'memory',
            sourceOf: (file, text) => one.evidence.of(file, text)?.source ?? 'unknown',
            inheritance: inheritanceOf(one, memory.stores, tracing),
            settings,
          })),
          report,
        );
      },
    };
  }

  /** Saves the evidence that `recall` was given. */
  async saveEvidence(memory: Memory): Promise<void> {
    const unsaved = this.#followed(memory).filter(({ evidence }) => evidence.hasUnsaved);
    if (unsaved.length > 0)
      await changeState(this.stateDir, () => unsaved.forEach(({ evidence }) => evidence.save()));
  }

  /** Marks changes as reviewed, up to the version that was shown. */
  async accept(changes: readonly Pick<Change, 'store' | 'version'>[]): Promise<void> {
    if (changes.length === 0) return;
    await changeState(this.stateDir, () => {
      for (const store of new Set(changes.map((change) => change.store))) {
        const own = changes.filter((change) => change.store === store);
        this.history(store).amend(own.map(({ version }) => ({ id: version, accepted: true })));
      }
    });
  }

  #followed(memory: Memory): SavedStore[] {
    return followedFolders(memory, this.#seen).map(({ path }) => this.#savedOn(path));
  }

  #savedOn(store: string): SavedStore {
    // A symbolic link in the path may get a new target while a window is open.
    const key = `${keyOfStore(store)} ${store}`;
    const known = this.#stores.get(key);
    if (known) return known;
    const history = new StoreHistory(this.stateDir, store);
    const saved = {
      history,
      attribution: new Attribution(history),
      evidence: new KeptEvidence(this.stateDir, store),
      answers: new KeptAnswers(this.stateDir, store),
      rewrites: new Rewrites(history),
    };
    this.#stores.set(key, saved);
    return saved;
  }
}
