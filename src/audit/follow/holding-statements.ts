// The audit's verdict on traced words that are in memory. A trace must not contradict it.
import type { Phrase } from '../../language/search/phrase';
import { RoughPhrase } from '../../language/search/rough-phrase';
import { coverage, termsOf } from '../../language/terms';
import type { AuditContext } from '../context';
import type { Memory } from '../memory-reading';
import { audit } from '../pipeline';
import type { Statement } from '../report';
import type { AuditRequest } from '../request';
import { timeOf } from './encounters';

export interface HoldingStatement extends Pick<
  Statement,
  'line' | 'text' | 'written' | 'source' | 'explanation' | 'evidence' | 'findings'
> {
  readonly store: string;
  readonly file: string;
}

/** With a smaller share, the words may be a part of the statement that has another source than the rest. */
const MOST = 0.5;

/** The statements that hold a phrase, the first written first. */
export async function statementsWith(
  phrase: Phrase | RoughPhrase,
  memory: Memory,
  request: AuditRequest,
  context: AuditContext,
): Promise<HoldingStatement[]> {
  const holds = ({ text }: { readonly text: string }): boolean => phrase.findIn(text) !== undefined;
  if (!memory.stores.some(({ documents }) => documents.some(holds))) return [];
  const { report } = await audit({ ...request, mayRecord: false }, context);
  const found = report.stores.flatMap(({ path: store, entries }) =>
    entries.flatMap(({ file, statements }) =>
      statements.filter(holds).map(({ line, text, written, source, explanation, evidence, findings }) => {
        return { store, file, line, text, written, source, explanation, evidence, findings };
      }),
    ),
  );
  const order = ({ written }: HoldingStatement): number => timeOf(written) || Number.MAX_SAFE_INTEGER;
  return found.sort((a, b) => order(a) - order(b));
}

/** The statements with many of the words, the nearest first. */
export async function statementsNear(
  text: string,
  memory: Memory,
  request: AuditRequest,
  context: AuditContext,
): Promise<HoldingStatement[]> {
  const phrase = new RoughPhrase(text);
  const similarity = (one: HoldingStatement): number => phrase.findIn(one.text)?.similarity ?? 0;
  const found = await statementsWith(phrase, memory, request, context);
  return found.sort((a, b) => similarity(b) - similarity(a));
}

/** Whether a statement's verdict holds for some of its words: they are most of it, or its evidence has most of them. */
export function verdictCovers(words: string, { text, evidence: [best] }: HoldingStatement): boolean {
  // A note's file name is the model's choice, whoever gave the rule.
  const terms = termsOf(words.replace(/[\w./-]{1,200}\.md\b/g, ''));
  return coverage(termsOf(text), terms) >= MOST || coverage(terms, termsOf(best?.excerpt ?? '')) >= MOST;
}
