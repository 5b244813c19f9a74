import type { StoreHistory } from '../../history/store-history';
import { memoized } from '../../language/memoized';
import { parseMemory, type ParsedStatement } from '../../memory/statements';
import type { UntracedStatement } from '../../provenance/prompt-search';
import { UNTRACED, type Trace } from '../../provenance/trace';
import type { TraceOf } from '../../provenance/tracing';
import type { Provenance } from '../../rules/provenance';
import type { Memory, ReadStore } from '../memory-reading';
import { editsInHistory } from './earlier-texts';
import { savedByPerson, type Inheritance } from './inheritance';
import type { KeptEvidence } from './kept-evidence';
import type { PromptMatches } from './prompt-matches';
import { DeletedStatements } from './deleted-statements';

export interface SavedRecords {
  readonly histories: readonly StoreHistory[];
  /** Empty where evidence is not kept. */
  readonly evidence: readonly KeptEvidence[];
  readonly inheritances: readonly Inheritance[];
  readonly prompts: PromptMatches;
}

/**
 * Finds each statement's provenance. In order, it tries the transcripts, kept evidence, the user's saves,
 * rewrites and old prompts.
 */
export function recall(
  memory: Pick<Memory, 'stores' | 'locations' | 'credentials'> & { readonly trace: TraceOf },
  records: SavedRecords,
): (statement: ParsedStatement) => Provenance {
  const known = new Map<ParsedStatement, Provenance>();
  const unwritten: (UntracedStatement & { statement: ParsedStatement })[] = [];
  const deletions = new DeletedStatements(records.histories);
  for (const store of memory.stores) {
    const { path, kind, documents, entries } = store;
    const byFile = new Map(documents.map((document) => [document.file, document]));
    const recallerOf = memoized((file) => recaller(store, file, byFile.get(file), records));
    for (const { file, statements } of entries) {
      const document = byFile.get(file);
      for (const statement of statements) {
        const { text } = statement;
        const trace = recallerOf(file)(text, memory.trace(statement));
        const found = deletions.find(path, file, text, document?.isUnsaved ?? false);
        // People write instruction files too, and may move a rule there from memory.
        const isAgents = found && trace.write && trace.write.time > Date.parse(found.time);
        const deleted = kind === 'memory' || isAgents ? found : undefined;
        known.set(statement, Object.assign({}, trace, { deleted }));
        if (document && !trace.write && !trace.basis && kind === 'memory')
          unwritten.push({ statement, text, before: document.modified.getTime() });
      }
    }
  }
  const matches = records.prompts.find(unwritten, memory);
  unwritten.forEach(({ statement }, at) => {
    const [trace, evidence = []] = [known.get(statement), matches[at]];
    if (trace && evidence.length > 0)
      known.set(statement, { ...trace, source: 'user', doubt: undefined, evidence, basis: 'prompts' });
  });
  return (statement) => known.get(statement) ?? memory.trace(statement);
}

/** Adds what the state folder knows to the traces of one file's statements. */
function recaller(
  { path, entries }: ReadStore,
  file: string,
  document: ReadStore['documents'][number] | undefined,
  records: SavedRecords,
): (text: string, live: Trace) => Provenance {
  const isUnsaved = document?.isUnsaved ?? false;
  const evidence = records.evidence.find(({ store }) => store === path);
  const history = records.histories.find(({ store }) => store === path);
  const inheritance = records.inheritances.find(({ store }) => store === path);
  const isSaved = savedByPerson(history, file);
  const recallEarlier = (text: string): Provenance | undefined => {
    const kept = evidence?.of(file, text);
    if (kept) return { ...kept, basis: 'kept' };
    const inherited = inheritance?.of(file, text);
    return inherited?.basis && inherited;
  };
  // A statement that was split into lines is listed both whole and in parts.
  const current = (): ParsedStatement[] => [
    ...parseMemory(document?.text ?? '').statements,
    ...entries.flatMap((entry) => (entry.file === file ? entry.statements : [])),
  ];
  let edits: ((text: string) => Provenance | undefined) | undefined;
  const editedFrom = (text: string): Provenance | undefined => {
    // A file that was never changed has no earlier statements.
    if (!history || (!isUnsaved && (history.files.get(file)?.length ?? 0) < 2)) return undefined;
    edits ??= editsInHistory(history, file, current(), recallEarlier);
    return edits(text);
  };
  const weighed = (text: string, live: Trace): Provenance => {
    if (!evidence) return live;
    if (live.write && live.original === undefined) return evidence.weigh(file, text, live);
    // The remaining transcripts may show the write but not its source.
    const isOpen = live.source === 'unknown' && !evidence.of(file, text);
    const found = (isOpen && editedFrom(text)) || live;
    // What is found for text that is still being typed is not worth keeping.
    const better = evidence.weigh(file, text, isUnsaved ? UNTRACED : found);
    return better.write ? better : found;
  };
  return (text, live) => {
    // What the history saw happen counts for more than an inferred rename or write.
    const isExplained = live.isInRenamedFile
      ? isSaved(text) || inheritance?.of(file, text)?.basis
      : live.write?.isInferred && isSaved(text);
    const own = weighed(text, isExplained ? UNTRACED : live);
    if (own.write) return inheritance?.throughCopies(own) ?? own;
    if (isSaved(text)) return own.basis ? own : { ...own, basis: 'editor' };
    return inheritance?.of(file, text) ?? own;
  };
}
