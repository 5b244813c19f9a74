// The sentence that a trace opens with.
import { t } from '@vscode/l10n';
import { translate } from '../../language/translatable';
import { originOfHits, type Hit } from '../../provenance/hits';
import { lineOf, toolLabel } from '../../rules/wording';
import type { Source } from '../report';
import { sourceLabel } from '../summary';
import type { HoldingStatement } from './holding-statements';

export function nearestSentence({ at, speaker }: Hit): string {
  return t(
    'The nearest passage, an approximate match, is at {0} ({1}).',
    lineOf(at, undefined),
    translate(speaker),
  );
}

/** The nearest passage is often the call that saved the note, and alone would suggest that the model made it up. */
export function nearestNoteSentence(statement: HoldingStatement): string {
  const { file, line, source } = statement;
  const lead = t('The nearest note is {0}, whose source is: {1}.', `${file}:${line}`, sourceLabel(source));
  return [lead, ...unsupportedPartsOf(statement)].join(' ');
}

/** The model words every note, so having some of the words first does not make the note its own. */
export function wholeNoteSentences(statements: readonly HoldingStatement[], byHits: Source): string[] {
  const note = statements.find(({ source }) => source === 'user' || source === 'tool_result');
  if (!note || byHits !== 'assistant') return [];
  const { file, line, source } = note;
  return [
    t('They are part of {0}, whose source as a whole is: {1}.', `${file}:${line}`, sourceLabel(source)),
    ...unsupportedPartsOf(note),
  ];
}

/** The traced words may be the very clause that the statement's source does not cover. */
function unsupportedPartsOf({ source, findings }: HoldingStatement): string[] {
  if (source === 'assistant') return [];
  return findings.flatMap(({ rule, message }) => (rule === 'unsupported-halt' ? message : []));
}

/** The audit's verdict, where it differs. It finds reworded sources too, and knows what could not be searched. */
export function verdictOf(
  statement: HoldingStatement | undefined,
  byHits: Source,
): { origin: Source; answer: string } | undefined {
  if (!statement || statement.source === byHits) return undefined;
  const { file, line, source, explanation } = statement;
  // An unknown source is no reason to withhold that the user or a tool had these very words.
  if (source === 'unknown' && byHits !== 'assistant') return undefined;
  const lead = t('These words are in {0}, whose source is: {1}.', `${file}:${line}`, sourceLabel(source));
  return { origin: source, answer: [lead, explanation, ...unsupportedPartsOf(statement)].join(' ') };
}

export function answerFor(hits: readonly Hit[], sessions: number): string {
  const [first] = hits;
  if (!first) {
    return sessions === 0
      ? t('This workspace has no transcripts to search.')
      : sessions === 1
        ? t('These words occur nowhere in the {0} session on disk.', sessions)
        : t('These words occur nowhere in the {0} sessions on disk.', sessions);
  }
  const where = lineOf(first.at, undefined);
  if (first.author === 'user') return t('You had these words first, at {0}.', where);
  if (first.author === 'instructions') return t('Your instructions had these words first, at {0}.', where);
  if (first.isUnattributed) return t('These words came first in a message of unknown sender, at {0}.', where);
  if (first.author === 'client')
    return t('These words are the client’s own, first at {0}; no tool put them there.', where);
  if (first.source === 'tool_result')
    return t('A tool had these words first: {0} returned them at {1}.', toolLabel(first), where);
  if (originOfHits(hits) === 'unknown')
    return t('These words were already in memory at {0}; where they began is not on record.', where);
  const real = hits.find(({ source }) => source === 'tool_result');
  const tools = real
    ? t('A tool returned them only later, at {0}.', lineOf(real.at, undefined))
    : t('No tool result holds them, other than as an echo.');
  return `${t('The model had these words first, at {0}.', where)} ${tools}`;
}
