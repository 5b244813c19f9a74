import { changeKept, keptIds } from '../../history/kept';
import { changeState } from '../../history/state-folder';
import { statementId } from '../../history/statement-id';
import { JobRunner } from '../../transcripts/jobs';
import { NO_TRANSCRIPTS } from '../../transcripts/sessions';
import { logOf } from '../changes/file-versions';
import type { LoggedVersion, LostNote, TranscriptVersion } from '../changes/review';
import type { AuditContext } from '../context';
import type { Audit } from '../pipeline';
import type { AuditRequest } from '../request';
import type { SavedState } from '../saved-state';
import { TranscriptHistory } from './transcript-history';

/** What the transcripts of one audit can bring back. */
export class Recovery {
  readonly #histories = new Map<string, TranscriptHistory>();

  constructor(
    private readonly audit: Pick<Audit, 'memory' | 'transcripts'>,
    private readonly state: SavedState,
  ) {}

  /** An audit that finds no memory reads no transcript. But all of the memory may have vanished. */
  static async of(audit: Audit, request: AuditRequest, context: AuditContext): Promise<Recovery> {
    const { memory, locations } = audit;
    const cache = context.cacheFor(locations, request.settings);
    const transcripts =
      audit.transcripts === NO_TRANSCRIPTS
        ? await context.readTranscripts(memory, cache, new JobRunner(request), true)
        : audit.transcripts;
    return new Recovery({ memory, transcripts }, context.state as SavedState);
  }

  readonly historyOf = (store: string): TranscriptHistory => {
    const saved = this.state.history(store);
    const history = this.#histories.get(store) ?? new TranscriptHistory(saved, this.audit.transcripts);
    this.#histories.set(store, history);
    return history;
  };

  /** Instruction files are left out: git keeps them, and they come and go with branches. */
  lostNotes(): LostNote[] {
    const { locations, stores } = this.audit.memory;
    return locations.stores.flatMap(({ path, globs }) =>
      globs ? [] : this.historyOf(path).lostNotes(stores.find((store) => store.path === path)),
    );
  }

  /** The lost notes that the user has not dismissed. */
  async listedNotes(): Promise<LostNote[]> {
    const notes = this.lostNotes();
    const dismissed = new Set(notes.length > 0 ? await keptIds(this.state.stateDir) : []);
    return notes.filter((note) => !dismissed.has(idOf(note)));
  }

  /** The saved versions of a file together with those in the transcripts, newest first. */
  logOf(store: string, file: string): (LoggedVersion | TranscriptVersion)[] {
    const history = this.historyOf(store);
    const recovered = history.versionsOf(file).map(({ version }) => version);
    const merged = logOf(history.saved, file).flatMap((saved) => {
      const older = recovered.findLastIndex(({ time }) => time <= saved.time);
      return [...recovered.splice(older + 1).reverse(), saved];
    });
    return [...merged, ...recovered.reverse()];
  }
}

/** Takes lost notes off the lists. They can still be restored by name. */
export function dismiss(stateDir: string, notes: readonly LostNote[]): Promise<void> {
  return changeState(stateDir, () => changeKept(stateDir, notes.map(idOf), []));
}

/** A note that is written again and lost again is listed again. */
function idOf({ store, file, lastSeen }: LostNote): string {
  return statementId(store, file, `\0lost ${lastSeen.time}`);
}
