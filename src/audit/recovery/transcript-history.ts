// The versions of a store's files that only the transcripts hold. Nothing here is saved in the state folder.
import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { hashOf, type StoreHistory } from '../../history/store-history';
import { sameContent } from '../../memory/content';
import { memoryPatternsOf } from '../../memory/layout';
import { parseMemory, statementKey } from '../../memory/statements';
import { lineKeyOf } from '../../transcripts/event';
import { fileKeyOf, recordsByFile, statesOf, type FileState } from '../../transcripts/file-states';
import { matchesAny } from '../../transcripts/globs';
import type { FileRead, Transcripts, Write } from '../../transcripts/sessions';
import { digest } from '../../transcripts/stamp';
import type { Sides } from '../changes/file-versions';
import type { LostNote, TranscriptVersion } from '../changes/review';
import type { ReadStore } from '../memory-reading';
import { placeOf } from '../places';

export interface RecoveredVersion {
  readonly version: TranscriptVersion;
  readonly state: FileState;
  /** What it changed. Of a version that is known in part, only that part. */
  readonly sides: Sides;
}

export class TranscriptHistory {
  readonly #records: ReadonlyMap<string, readonly (Write | FileRead)[]>;

  constructor(
    readonly saved: StoreHistory,
    { writes, reads = [] }: Transcripts,
  ) {
    const isHere = ({ store }: Write | FileRead): boolean => store === saved.store;
    this.#records = recordsByFile(writes.filter(isHere), reads.filter(isHere));
  }

  /** Each file under its latest name. */
  get files(): string[] {
    const saved = new Map([...this.saved.files.keys()].map((file) => [fileKeyOf(file), file]));
    return [...this.#records].flatMap(([key, records]) => saved.get(key) ?? records.at(-1)?.file ?? []);
  }

  /** Oldest first. */
  statesOf(file: string): FileState[] {
    return statesOf(this.#records.get(fileKeyOf(file)) ?? []);
  }

  /** The versions from before Memblame first saw the file, and later ones that it missed. Oldest first. */
  versionsOf(file: string): RecoveredVersion[] {
    const { layout } = this.saved;
    const versions: RecoveredVersion[] = [];
    let last: FileState | undefined;
    /** The last whole text, which a deletion ends. */
    let before: string | null = null;
    for (const state of this.statesOf(file)) {
      const { at, isWritten, text, part } = state;
      const isRestamped = !part && !last?.part && last && sameContent(last.text, text, layout);
      const isFirst = !last || last.text === null;
      last = state;
      if (isRestamped && !isWritten) continue;
      const isKnownNew = isFirst && isWritten && !part;
      const changed = isRestamped ? 'stamped' : isKnownNew ? 'added' : 'modified';
      const version: TranscriptVersion = {
        id: digest(at.record ?? lineKeyOf(at), String(isWritten), text ?? ''),
        hash: part || text === null ? null : hashOf(Buffer.from(text)),
        kind: text === null ? 'deleted' : isFirst && !isWritten ? 'baseline' : changed,
        writer: isWritten ? 'agent' : 'none',
        written: isWritten ? placeOf(at) : null,
        asked: null,
        time: new Date(at.time).toISOString(),
        record: placeOf(at),
        isPartial: part !== undefined,
      };
      versions.push({ version, state, sides: part ?? { before, after: text } });
      if (!part) before = text;
    }
    return versions.filter(({ state }) => !this.#isSaved(file, state));
  }

  /** The files that were gone before Memblame saw them, newest first. `store` is undefined if its folder is gone. */
  lostNotes(store: ReadStore | undefined): LostNote[] {
    const { saved } = this;
    const present = new Set(store?.documents.map(({ file }) => fileKeyOf(file)));
    const missing = this.files.filter(
      (file) =>
        !present.has(fileKeyOf(file)) &&
        matchesAny(memoryPatternsOf(saved.layout), file) &&
        // A note whose restore was undone is lost again.
        (saved.files.get(file) ?? []).every(({ action }) => action === 'restore' || action === 'undo') &&
        isMissing(join(saved.store, file)),
    );
    if (missing.length === 0) return [];
    const said = new Set(
      store?.entries.flatMap(({ statements }) => statements.map(({ text }) => statementKey(text))),
    );
    const notes = missing.flatMap((file): LostNote[] => {
      const states = this.statesOf(file);
      const [last, held] = [states.at(-1), states.findLast(({ text }) => text !== null)];
      const whole = states.findLast(({ text, part }) => text && !part);
      const { statements } = parseMemory((whole ?? held)?.text ?? '');
      const body = statements.filter(({ kind }) => kind !== 'description');
      // With no statement that memory lacks, the file was empty, renamed or merged.
      const isStillSaid = (body.length > 0 ? body : statements).every(({ text }) =>
        said.has(statementKey(text)),
      );
      if (!last || !held || (isStillSaid && (statements.length === 0 || !held.part))) return [];
      return [
        {
          store: saved.store,
          file,
          summary: statements[0]?.text ?? '',
          lastSeen: placeOf(held.at),
          deleted: last.text === null ? placeOf(last.at) : null,
          hash: whole?.text ? hashOf(Buffer.from(whole.text)) : null,
          isPartial: held.part !== undefined,
        },
      ];
    });
    return notes.sort((a, b) => (b.lastSeen.time ?? '').localeCompare(a.lastSeen.time ?? ''));
  }

  /** Whether the saved history shows this state. It never shows who wrote the version that it starts with. */
  #isSaved(file: string, { at, text, part, isWritten }: FileState): boolean {
    const { saved } = this;
    return (saved.files.get(file) ?? []).some((version) => {
      const isRestored = version.action === 'restore' || version.action === 'undo';
      if (isWritten && (version.writer === 'baseline' || isRestored)) return false;
      if (version.written && lineKeyOf(version.written) === lineKeyOf(at) && isWritten) return true;
      return !part && !isRestored && sameContent(text, saved.textOf(version), saved.layout);
    });
  }
}

function isMissing(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) === undefined;
  } catch {
    return false;
  }
}
