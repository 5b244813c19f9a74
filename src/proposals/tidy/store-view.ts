import { layoutAt } from '../../agents/registry';
import type { Finding, Statement, Store } from '../../audit/report';
import { currentBytes } from '../../edits/memory-files';
import { memoized } from '../../language/memoized';
import type { Layout } from '../../memory/layout';
import type { HealthRuleId } from '../../rules/rule';
import type { Note } from './fix';

/** An audited store, with the look-ups that a proposal needs. */
export class StoreView {
  readonly store: string;
  readonly layout: Layout;
  readonly notes: readonly Note[];
  readonly #byPlace: ReadonlyMap<string, Note>;
  /** The files that a locked entry links to. Deleting one would change that entry. */
  readonly #held: ReadonlySet<string>;
  readonly #lockedTopics: ReadonlySet<string>;

  /** A file's text on disk; empty if the file is gone. */
  readonly fileText = memoized((file) => currentBytes({ store: this.store, file })?.toString() ?? '');

  constructor(readonly audited: Store) {
    this.store = audited.path;
    this.layout = layoutAt(audited.path);
    this.notes = audited.entries.flatMap((entry) =>
      entry.statements.map((statement) => ({ entry, statement })),
    );
    this.#byPlace = new Map(this.notes.map((note) => [`${note.entry.file}:${note.statement.line}`, note]));
    const locked = audited.entries.filter((entry) => entry.locked);
    this.#lockedTopics = new Set(locked.flatMap(({ kind, file }) => (kind === 'topic' ? file : [])));
    this.#held = new Set(locked.flatMap(({ statements }) => statements.flatMap(({ links }) => links)));
  }

  found(rule: HealthRuleId): [Note, Finding][] {
    return this.notes.flatMap((note) =>
      note.statement.findings.flatMap((finding): [Note, Finding][] =>
        finding.rule === rule ? [[note, finding]] : [],
      ),
    );
  }

  at({ file, line }: { file: string; line: number }): Note | undefined {
    return this.#byPlace.get(`${file}:${line}`);
  }

  /** Each statement with such a finding, and the one with nearly the same words that it was compared with. */
  pairs(rule: 'duplicate' | 'conflict'): [Note, Note][] {
    return this.found(rule).flatMap(([note, { other, proof }]): [Note, Note][] => {
      const compared = other && !other.reworded && !proof && this.at(other);
      return compared ? [[note, compared]] : [];
    });
  }

  /** A lock also pins its entry's index lines. */
  isLocked({ entry, statement }: Note): boolean {
    if (entry.kind === 'index') return statement.links.some((file) => this.#lockedTopics.has(file));
    return entry.locked || (entry.kind === 'topic' && this.#held.has(entry.file));
  }

  /** Whether a statement is past the end of what the agent loads. */
  isCut({ entry, statement }: Note): boolean {
    const { index } = this.audited;
    return entry.file === index?.file && statement.endLine >= (index.cutAt ?? Infinity);
  }

  /** The lines of the index that link to its entry. */
  indexLinesOf({ entry }: Note): Statement[] {
    const index = this.audited.entries.find(({ kind }) => kind === 'index');
    return index?.statements.filter(({ links }) => links.includes(entry.file)) ?? [];
  }

  textOf({ entry }: Note): string {
    return this.fileText(entry.file);
  }
}
