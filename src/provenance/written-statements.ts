import { memoized } from '../language/memoized';
import type { Layout } from '../memory/layout';
import { parseMemory, statementKey, type ParsedStatement } from '../memory/statements';
import type { Write, Fragment, Operation } from '../transcripts/sessions';
import { textAfter } from '../transcripts/replay';

/** A statement as a call produced it, whether or not it is still there. */
export interface WrittenStatement {
  readonly store: string;
  readonly layout: Layout;
  readonly file: string;
  readonly statement: ParsedStatement;
  readonly write: Write;
  /** The `type` in its file's frontmatter, as the write left it. */
  readonly entryType?: string | undefined;
  /** Rises with time, and within a call with the line. */
  readonly order: number;
  /** What the same call took out of the file, of which it may be a rewording. */
  readonly replaced: readonly string[];
}

interface FileHistory {
  /** The file's text so far. Undefined if the transcripts do not show it. */
  text: string | undefined;
  readonly versions: Map<string, WrittenStatement>;
  /** Writes that are known only in part. A statement can be searched for in them, but not parsed from them. */
  readonly fragments: {
    readonly fragment: Fragment;
    readonly write: Write;
    readonly order: number;
    keys?: Fragment;
  }[];
}

/** Leaves room in the order for every line of a file. */
const ORDERS_PER_WRITE = 2 ** 23;

/** Replays the changes to memory, to tell which call first produced each statement. */
export class WrittenStatements {
  readonly all: WrittenStatement[] = [];
  readonly #returns = new Map<WrittenStatement, WrittenStatement[]>();
  readonly #files = new Map<string, FileHistory>();
  readonly #layoutOf: (store: string) => Layout;

  constructor(writes: readonly Write[], layoutOf: (store: string) => Layout) {
    this.#layoutOf = memoized(layoutOf);
    const parsed = new Map<FileHistory, { text: string; statements: readonly ParsedStatement[] }>();
    writes.forEach((write, index) => {
      const { operation, store, file } = write;
      const history = this.#history(store, file);
      if (operation.kind === 'move') {
        this.#move(this.#history(store, operation.from), history, file);
        return;
      }
      const order = index * ORDERS_PER_WRITE;
      const before = (write.before ?? history.text)?.replaceAll('\r\n', '\n');
      const after = textAfter(operation, before);
      const fragment = fragmentOf(operation, before);
      if (fragment) history.fragments.push({ fragment, write, order });
      history.text = after ?? (operation.kind === 'script' ? before : undefined);
      if (operation.kind === 'script') return;

      const known = after === undefined ? fragment : { before: before ?? '', after };
      if (!known) return;
      const last = parsed.get(history);
      const old = last?.text === known.before ? last.statements : parseMemory(known.before).statements;
      const { statements, frontmatter } = parseMemory(known.after);
      parsed.set(history, { text: known.after, statements });
      const [had, has] = [keysOf(old), keysOf(statements)];
      const replaced = old.map(({ text }) => text).filter((text) => !has.has(statementKey(text)));
      for (const statement of statements) {
        const key = statementKey(statement.text);
        if (had.has(key)) continue;
        had.add(key);
        const version = {
          store,
          layout: this.#layoutOf(store),
          file,
          statement,
          write,
          entryType: frontmatter?.fields.get('type')?.value,
          order: order + statement.line,
          replaced,
        };
        const first = history.versions.get(key);
        if (!first) history.versions.set(key, version);
        // If the earlier text is only replayed, an apparent repeat may come from a gap in the replay.
        else if (write.before !== undefined || before === '')
          this.#returns.set(first, [...this.returnsOf(first), version]);
        else continue;
        this.all.push(version);
      }
    });
  }

  /** The version with exactly this text, if a call produced it in this file. */
  withText(store: string, file: string, text: string): WrittenStatement | undefined {
    return this.#history(store, file).versions.get(statementKey(text));
  }

  /** The write of a statement that is in a file today. */
  find(store: string, file: string, statement: ParsedStatement): WrittenStatement | undefined {
    const exact = this.withText(store, file, statement.text);
    if (exact) return exact;
    const text = statementKey(statement.text);
    const found = this.#history(store, file).fragments.find((one) => {
      const { before, after } = (one.keys ??= {
        before: statementKey(one.fragment.before),
        after: statementKey(one.fragment.after),
      });
      return containsWhole(after, text) && !containsWhole(before, text);
    });
    return (
      found && {
        store,
        layout: this.#layoutOf(store),
        file,
        statement,
        write: found.write,
        order: found.order + statement.line,
        replaced: [],
      }
    );
  }

  /** The later writes that put the same text back after it was gone. */
  returnsOf(version: WrittenStatement): WrittenStatement[] {
    return this.#returns.get(version) ?? [];
  }

  of(store: string, file: string): WrittenStatement[] {
    return [...this.#history(store, file).versions.values()];
  }

  #history(store: string, file: string): FileHistory {
    const key = `${store}\0${file.normalize('NFC').toLowerCase()}`;
    const history = this.#files.get(key) ?? {
      text: undefined,
      versions: new Map<string, WrittenStatement>(),
      fragments: [],
    };
    this.#files.set(key, history);
    return history;
  }

  /** A renamed file keeps its writes. */
  #move(from: FileHistory, to: FileHistory, file: string): void {
    if (from === to) return;
    [to.text, from.text] = [from.text, ''];
    for (const fragment of from.fragments.splice(0)) to.fragments.push(fragment);
    for (const [key, version] of from.versions)
      if (!to.versions.has(key)) to.versions.set(key, { ...version, file });
  }
}

function keysOf(statements: readonly ParsedStatement[]): Set<string> {
  return new Set(statements.map(({ text }) => statementKey(text)));
}

/** Whether `part` is in `text`, and not as a piece of a longer sentence that someone else may have cut short. */
function containsWhole(text: string, part: string): boolean {
  const at = text.indexOf(part);
  if (at < 0) return false;
  return (
    !/[\p{L}\p{N}] ?$/u.test(text.slice(Math.max(at - 2, 0), at)) &&
    !/^ ?\p{Ll}/u.test(text.slice(at + part.length, at + part.length + 2))
  );
}

/** A fragment is kept even if the write can be replayed, since the replay lacks what people and scripts did in between. */
function fragmentOf(operation: Operation, before: string | undefined): Fragment | undefined {
  if (operation.kind === 'replace') return operation.fragment;
  if (operation.kind === 'append') return { before: '', after: operation.text };
  return operation.kind === 'script' ? { before: before ?? '', after: operation.text } : undefined;
}
