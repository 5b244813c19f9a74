// Groups the statements that a question may find with the text around them, since a rule seldom repeats its subject.
import { layoutAt } from '../../agents/registry';
import { groupBy } from '../../language/groups';
import { isExplanation } from '../../memory/explanations';
import { parseMemory, type ParsedHeading } from '../../memory/statements';
import { loadingIn, type Loading } from '../loading';
import type { ReadStore } from '../memory-reading';
import type { Entry, Statement, Store } from '../report';

export interface PossibleCause {
  readonly store: Store;
  readonly entry: Entry;
  readonly statement: Statement;
  readonly loading: Loading;
  /** It gives the reason for a rule, or says how to apply it. */
  readonly isExplanation: boolean;
}

/** The text under one heading, or all of a file that has none. */
export interface Section {
  /** Its headings, and its entry's names, description and index lines. */
  readonly about: string;
  /** With its fenced code. */
  readonly body: string;
  readonly notes: readonly PossibleCause[];
}

export function sectionsOf(store: Store, { documents }: ReadStore): Section[] {
  const layout = layoutAt(store.path);
  const loadingOf = loadingIn(store, documents);
  const texts = new Map(documents.map(({ file, text }) => [file, text]));
  const topics = new Map(
    store.entries.flatMap((it) => (it.kind === 'topic' ? [[it.file, it] as const] : [])),
  );
  const topicOf = ({ links }: Statement): Entry | undefined => topics.get(links[0] ?? '');
  const indexLines = groupBy(store.entries.find(({ kind }) => kind === 'index')?.statements ?? [], topicOf);

  /** A description or an index line stands for its entry. It is a result only if it gives an order that the entry does not. */
  const isResult = (entry: Entry, statement: Statement): boolean => {
    const isIndexLine = entry.kind === 'index';
    if (!isIndexLine && statement.kind !== 'description') return true;
    const own = (isIndexLine ? topicOf(statement) : entry)?.statements ?? [];
    const fuller = own.filter(({ kind }) => isIndexLine || kind !== 'description');
    return fuller.length === 0 || (statement.halting && !fuller.some(({ halting }) => halting));
  };

  return store.entries.flatMap((entry) => {
    const notes = entry.statements
      .filter((statement) => isResult(entry, statement))
      .map((statement) => ({
        store,
        entry,
        statement,
        loading: loadingOf(entry.file, statement),
        isExplanation: isExplanation(statement.text, layout),
      }));
    if (entry.kind === 'index')
      return notes.map((note) => ({ about: '', body: note.statement.text, notes: [note] }));

    const { lines, headings, frontmatter } = parseMemory(texts.get(entry.file) ?? '');
    const isTopic = entry.kind === 'topic' && store.kind === 'memory';
    const summaries = (indexLines.get(entry) ?? []).map(({ text }) => text.replace(/\]\([^()]*\)/g, ' '));
    const names = isTopic ? [entry.file.replace(/\.md$/i, ''), entry.title, ...summaries] : [];
    const byHeading = groupBy(notes, ({ statement }) =>
      headings.findLastIndex((it) => it.line <= statement.line),
    );
    return [...byHeading].map(([at, own]) => ({
      about: [...new Set([...names, entry.description, ...trailOf(headings, at)])].join('\n'),
      body: lines
        .slice(headings[at]?.line ?? frontmatter?.endLine, (headings[at + 1]?.line ?? Infinity) - 1)
        .join('\n'),
      notes: own,
    }));
  });
}

/** A heading and those above it. */
function trailOf(headings: readonly ParsedHeading[], at: number): string[] {
  const heading = headings[at];
  if (!heading) return [];
  const parent = headings.findLastIndex(({ level }, other) => other < at && level < heading.level);
  return [heading.text, ...trailOf(headings, parent)];
}
