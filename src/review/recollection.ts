import type { Known } from '../audit/audit';
import type { Reading } from '../audit/reading';
import type { StoreHistory } from '../history/store-history';
import { statementKey, type ParsedStatement } from '../memory/statements';
import type { Unwritten } from '../provenance/old-prompts';
import { savedByPerson, type Inheritance } from './inheritance';
import type { KeptEvidence } from './kept-evidence';
import type { PromptMatches } from './prompt-matches';
import { Returns } from './returns';

export interface Memories {
  readonly histories: readonly StoreHistory[];
  /** Empty where evidence is not kept. */
  readonly evidence: readonly KeptEvidence[];
  readonly inheritances: readonly Inheritance[];
  readonly prompts: PromptMatches;
}

/** What is known of each statement: the transcripts first, then kept evidence, the person's saves, what a rewrite made it from, and their old prompts. */
export function recollect(reading: Reading, memories: Memories): (statement: ParsedStatement) => Known {
  const known = new Map<ParsedStatement, Known>();
  const unwritten: (Unwritten & { statement: ParsedStatement })[] = [];
  const returns = new Returns(memories.histories);
  for (const { path, kind, documents, entries } of reading.stores) {
    const evidence = memories.evidence.find(({ store }) => store === path);
    const history = memories.histories.find(({ store }) => store === path);
    const inheritance = memories.inheritances.find(({ store }) => store === path);
    const byFile = new Map(documents.map((document) => [document.file, document]));
    for (const { file, statements } of entries) {
      const document = byFile.get(file);
      const isUnsaved = document?.isUnsaved ?? false;
      const saved = savedByPerson(history, file);
      for (const statement of statements) {
        const { text } = statement;
        const live = reading.trace(statement);
        const own: Known = evidence?.weigh(file, text, live) ?? live;
        const isOwn = !own.write && saved.has(statementKey(text));
        const trace =
          (own.write ? inheritance?.throughCopies(own) : isOwn ? own : inheritance?.of(file, text)) ?? own;
        const found = returns.find(path, file, text, isUnsaved);
        // People write instruction files too, and may move a rule there from memory.
        const isAgents = found && own.write && own.write.time > Date.parse(found.time);
        const deleted = kind === 'memory' || isAgents ? found : undefined;
        known.set(
          statement,
          Object.assign({}, trace, isOwn ? { basis: 'editor' as const } : {}, { deleted }),
        );
        if (document && !trace.write && !isOwn && !trace.basis && kind === 'memory')
          unwritten.push({ statement, text, before: document.modified.getTime() });
      }
    }
  }
  const matches = memories.prompts.find(unwritten, reading.locations);
  unwritten.forEach(({ statement }, at) => {
    const [trace, evidence = []] = [known.get(statement), matches[at]];
    if (trace && evidence.length > 0)
      known.set(statement, { ...trace, source: 'user', doubt: undefined, evidence, basis: 'prompts' });
  });
  return (statement) => known.get(statement) ?? reading.trace(statement);
}
