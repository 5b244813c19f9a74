// Codex's background jobs leave no transcript. Their writes are inferred from what each statement cites.
import { addTo, groupBy } from '../../language/groups';
import { linesOf } from '../../memory/document';
import { statementKey } from '../../memory/statements';
import type { Position } from '../../transcripts/event';
import { textWrittenBy, type Write } from '../../transcripts/sessions';
import type { StoreContent } from '../notes';
import { isAdHocNote, isExtract, type CitedStatement, type CitedThread } from './citations';
import { rankOf, type Copies } from './copies';
import type { IsAddedLater } from './extracts';
import { copiesIn } from './notes';
import type { Threads } from './threads';

/** Where a note was first saved, and the sessions that may hold its source. */
type Origin = Pick<Write, 'at' | 'sessionsRead' | 'isUncertain'>;

/** A statement that cites nothing is searched for in the threads of this many similar ones. */
const MAX_SIMILAR = 6;
/** A header's time has no milliseconds. */
const ROUNDING_MS = 1000;

export interface BackgroundInputs {
  readonly threads: Threads;
  /** The writes that sessions made. */
  readonly calls: readonly Write[];
  readonly isAddedLater?: IsAddedLater;
  /** Which notes get a write. Each write costs a search. */
  readonly isWanted: (note: readonly CitedStatement[]) => boolean;
}

export function backgroundWrites(
  store: Pick<StoreContent, 'path' | 'documents'>,
  inputs: BackgroundInputs,
): Write[] {
  const copies = copiesIn(store);
  const origins = new Origins(store.path, copies, inputs);
  const written = new Map<string, (CitedStatement & { origin: Origin })[]>();
  const shown: CitedStatement[] = [];
  for (const note of copies.groups.filter(inputs.isWanted)) {
    shown.push(...note);
    const origin = origins.of(note);
    for (const copy of note.filter((one) => !isAdHocNote(one) && !origins.callOf(one)))
      if (origin) addTo(written, JSON.stringify([copy.file, origin]), { ...copy, origin });
  }
  const common = { store: store.path, amendedAt: undefined, before: '' };
  const writes = [...written.values()].flatMap((own): Write | [] => {
    const text = own.map(({ source }) => `${source}\n\n`).join('');
    return own[0]
      ? { ...common, file: own[0].file, ...own[0].origin, operation: { kind: 'append', text } }
      : [];
  });
  // Headers, headings and other projects' notes come from the same jobs. This lets a review name their writer.
  const shownIn = groupBy(shown, ({ file }) => file);
  const lastThreads = origins.lastThreadByFile();
  const rest = store.documents.flatMap(({ file, text }): Write | [] => {
    const at = lastThreads.get(file);
    const lines = linesOf(text);
    for (const { line, endLine } of shownIn.get(file) ?? []) lines.fill('', line - 1, endLine);
    const operation = { kind: 'script', text: lines.join('\n') } as const;
    return at ? { ...common, before: undefined, file, at, operation, sessionsRead: [at.session] } : [];
  });
  // An extract is written before the files that are made from it.
  return [...writes, ...rest].sort((a, b) => rankOf(b) - rankOf(a));
}

class Origins {
  readonly #calls: ReadonlyMap<string, readonly Write[]>;
  readonly #noteOf = new Map<CitedStatement, readonly CitedStatement[]>();
  /** By thread: the latest time that any header gives for it. */
  readonly #updated = new Map<string, number>();

  constructor(
    store: string,
    private readonly copies: Copies,
    private readonly inputs: BackgroundInputs,
  ) {
    this.#calls = groupBy(
      inputs.calls.filter((call) => call.store === store),
      ({ file }) => file,
    );
    for (const note of copies.groups) for (const copy of note) this.#noteOf.set(copy, note);
    for (const { threads } of this.#noteOf.keys())
      for (const { id, updated } of threads)
        this.#updated.set(id, Math.max(updated, this.#updated.get(id) ?? 0));
  }

  /** The call of a session that wrote this very statement. */
  callOf({ file, source }: CitedStatement): Write | undefined {
    return this.#calls
      .get(file)
      ?.find(({ operation }) => statementKey(textWrittenBy(operation)).includes(statementKey(source)));
  }

  /** A note's origin. Undefined if none of its threads is on disk. */
  of(note: readonly CitedStatement[]): Origin | undefined {
    const cited = note.flatMap(({ threads }) => threads);
    const calls = note.flatMap((copy) => this.callOf(copy)?.at ?? []);
    // The user may have typed an uncited statement, a line of an extract, or an ad-hoc note that no call wrote.
    const isUncertain =
      calls.length === 0 &&
      (cited.length === 0 ||
        note.some((copy) => copy.citesNote || isAdHocNote(copy) || this.inputs.isAddedLater?.(copy)));
    const similar = isUncertain ? this.#similarTo(note) : [];
    // The model numbers the tasks, and may cite the wrong one. An extract's header is written by code.
    const nearby = note.some(isExtract) ? [] : note.flatMap((copy) => copy.nearby);
    const endsOf = (threads: readonly CitedThread[]): Position[] =>
      threads.flatMap(({ id }) => this.#endOf(id) ?? []);
    const own = endsOf(cited).sort((a, b) => a.time - b.time);
    const others = [
      ...similar.flatMap((copy) => [...endsOf(copy.threads), ...[this.callOf(copy)?.at ?? []].flat()]),
      ...endsOf(nearby),
    ];
    const at = calls[0] ?? own.at(-1) ?? (isUncertain ? others[0] : undefined);
    if (!at) return undefined;
    const ends = [...calls, ...own, ...others];
    // A cited thread that is gone is named too, and counts as a gap.
    const gone = cited.flatMap(({ id }) => (this.#endOf(id) ? [] : id));
    return {
      at: { ...at, isInferred: true, readUntil: Math.max(...ends.map(({ time }) => time)) },
      sessionsRead: [...new Set([...ends.map(({ session }) => session), ...gone])],
      isUncertain,
    };
  }

  /** For each file, the end of the newest thread that any of its notes cites. */
  lastThreadByFile(): Map<string, Position> {
    const last = new Map<string, Position>();
    for (const [copy, note] of this.#noteOf) {
      if (isAdHocNote(copy)) continue;
      for (const { id } of (isExtract(copy) ? [copy] : note).flatMap(({ threads }) => threads)) {
        const at = this.#endOf(id);
        if (at && at.time > (last.get(copy.file)?.time ?? 0))
          last.set(copy.file, { ...at, isInferred: true });
      }
    }
    return last;
  }

  #similarTo(note: readonly CitedStatement[]): CitedStatement[] {
    return note
      .flatMap((copy) => this.copies.closestTo(copy).slice(0, MAX_SIMILAR))
      .map(({ other }) => other);
  }

  #endOf(thread: string): Position | undefined {
    return this.inputs.threads.endOf(thread, (this.#updated.get(thread) ?? 0) + ROUNDING_MS);
  }
}
