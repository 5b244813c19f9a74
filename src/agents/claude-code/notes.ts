import { posix } from 'node:path';
import type { Position } from '../../transcript/event';
import type { Note } from '../../transcript/sessions';
import { digestOf } from '../../transcript/stamp';
import { eventsIn } from './events';
import type { Known } from './transcript-index';

class WrittenNote implements Note {
  #token: number | undefined;

  constructor(
    readonly at: Position,
    private readonly generation: string,
  ) {}

  /** Stands for the call and the state of its transcript. */
  get token(): number {
    const { transcript, session, offset } = this.at;
    this.#token ??= Buffer.from(
      digestOf([transcript, session, offset, this.generation].join('\0')),
      'base64url',
    ).readUIntLE(0, TOKEN_BYTES);
    return this.#token;
  }

  texts(): string[] {
    const { at } = this;
    const events = eventsIn(
      { path: at.transcript, session: at.session },
      { stores: [], from: at, until: at.offset },
    );
    return [...events].flatMap((event) => (event.kind === 'call' ? event.text : []));
  }
}

/** The writes to one path, oldest first. */
interface PathWrites {
  readonly path: string;
  readonly notes: { readonly note: WrittenNote; readonly rank: number }[];
  /** The sum of the tokens of the first so many. It is filled in on demand. */
  readonly sums: number[];
}

const TOKEN_BYTES = 6;
const TOKEN_RANGE = 2 ** (8 * TOKEN_BYTES);
const noteAt = new WeakMap<object, WrittenNote>();

/** The writes to Markdown files outside memory, by the name of the file. */
export class Notes {
  readonly #byName = new Map<string, Map<string, PathWrites>>();

  constructor(transcripts: Iterable<Known>) {
    const all = [...transcripts].flatMap(({ index, generation }) =>
      index.notes.map((written) => {
        const note = noteAt.get(written) ?? new WrittenNote(written.at, generation);
        noteAt.set(written, note);
        return { path: written.path, note };
      }),
    );
    all.sort((a, b) => a.note.at.time - b.note.at.time);
    all.forEach(({ path, note }, rank) => {
      const paths = this.#byName.get(nameOf(path)) ?? new Map<string, PathWrites>();
      const writes = paths.get(path) ?? { path, notes: [], sums: [0] };
      this.#byName.set(nameOf(path), paths.set(path, writes));
      writes.notes.push({ note, rank });
    });
  }

  /** Those to the files that a path or a command names, oldest first. */
  before(about: string, time: number): Note[] {
    return this.#named(about)
      .flatMap(({ notes }) => notes.slice(0, countBefore(notes, time)))
      .sort((a, b) => a.rank - b.rank)
      .map(({ note }) => note);
  }

  /** Changes whenever the answer of `before` does. */
  digestBefore(about: string, time: number): number {
    return this.#named(about).reduce((digest, { notes, sums }) => {
      const count = countBefore(notes, time);
      for (const { note } of notes.slice(sums.length - 1, count))
        sums.push(((sums.at(-1) ?? 0) + note.token) % TOKEN_RANGE);
      return (digest + (sums[count] ?? 0)) % TOKEN_RANGE;
    }, 0);
  }

  #named(about: string): PathWrites[] {
    const slashed = about.replaceAll('\\', '/');
    const words = slashed
      .split(/[\s'"]+/)
      .filter((word) => /\.md/i.test(word))
      .map((word) => `/${posix.normalize(word)}`);
    return [...new Set([slashed, ...words].map(nameOf))]
      .flatMap((name) => [...(this.#byName.get(name)?.values() ?? [])])
      .filter(({ path }) => slashed.endsWith(path) || words.some((word) => path.endsWith(word)));
  }
}

function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

function countBefore(notes: PathWrites['notes'], time: number): number {
  let [low, high] = [0, notes.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((notes[middle]?.note.at.time ?? 0) < time) low = middle + 1;
    else high = middle;
  }
  return low;
}
