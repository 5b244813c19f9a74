import { t } from '@vscode/l10n';
import { countOfToolResults, countOfUserMessages } from '../language/counts';
import type { Doubt, Trace } from '../provenance/trace';
import type { Provenance } from '../rules/provenance';
import type { Origin } from '../rules/rule';
import { lineOf, toolLabel, writeLine } from '../rules/wording';
import type { Basis } from './report';

function doubtSentence(doubt: Doubt, trace: Trace): string {
  return {
    'no-write': t(
      'No transcript on disk wrote this: the transcript has expired, or a person or a script wrote it.',
    ),
    gap: gapSentence(trace),
    language: languageSentence(trace),
    instructions: t('Your instruction files say this today, but the session did not record loading them.'),
    'unmatched-order': t(
      'You said something before the write that may be this rule, but the words are too different to be sure.',
    ),
    'earlier-memory': t('It repeats an earlier memory, and no transcript on disk wrote that.'),
  }[doubt];
}

function languageSentence({ search, write }: Trace): string {
  return search?.foreignOrder
    ? t(
        'What you said at {0} is in another language, and may be this rule.',
        lineOf(search.foreignOrder, write),
      )
    : t('Your messages and this statement are in different languages, so the two cannot be compared.');
}

function gapSentence({ search, lineage, write }: Trace): string {
  // With a lineage, the gap may be in the search for an earlier statement.
  const unsearched = lineage.length === 0 ? search?.unsearched : undefined;
  if (!unsearched)
    return t('Part of the session before the write could not be read. The source may be there.');
  if (unsearched.at.line === 0)
    return t('Part of the session is no longer available. The source may be there.');
  const where = lineOf(unsearched.at, write);
  return {
    damaged: t('The record at {0} is damaged or could not be read. The source may be there.', where),
    unrecorded: t('The file attached at {0} was not recorded. The source may be there.', where),
    picture: t('The image at {0} cannot be searched. The source may be there.', where),
    unattributed: t('The sender of the message at {0} is unknown. The source may be there.', where),
    'too-many-matches': t(
      'The message at {0} was too large to search fully. The source may be there.',
      where,
    ),
    'unbacked-report': t(
      'A subagent reported this at {0}, and its transcript is no longer available.',
      where,
    ),
  }[unsearched.cause];
}

/** One plain sentence, or two, on how a source was decided. */
export function explanationOf(trace: Provenance, basis: Basis | undefined, first?: Origin): string {
  if (basis === 'rewrite' && first) {
    const { search, write } = first.trace;
    const then = trace.source === 'assistant' ? { ...trace, search, write } : trace;
    const how = first.isTyped
      ? t('You saved that text in the editor.')
      : explanationOf({ ...then, lineage: [] }, undefined);
    const file = first.steps.at(-1)?.file ?? '';
    const made = first.isLoose
      ? t('A rewrite seems to have made this from a statement in {0}.', file)
      : t('A rewrite made this from a statement in {0}.', file);
    return `${made} ${how}`;
  }
  if (basis === 'editor') return t('You saved this text in the editor.');
  if (basis === 'prompts')
    return t('No transcript on disk wrote this, but your prompt history shows that you said it.');
  const kept = basis === 'kept' && t('Kept from an earlier audit: the transcript is no longer available.');
  const background = trace.write?.isInferred && t('A background job saved it, and left no transcript.');
  const origin = trace.lineage.at(-1);
  const copied =
    origin &&
    trace.doubt !== 'earlier-memory' &&
    trace.doubt !== 'no-write' &&
    (trace.source === 'assistant'
      ? t('It repeats an earlier note in {0}, for which no source was found either.', origin.file)
      : t('It comes from an earlier note in {0}.', origin.file));
  return [
    copied,
    trace.doubt ? doubtSentence(trace.doubt, trace) : sourceSentence(trace),
    possibleSentence(trace),
    background,
    kept,
  ]
    .filter(Boolean)
    .join(' ');
}

function possibleSentence({ possibleSource, write }: Trace): string | undefined {
  if (!possibleSource) return undefined;
  const where = lineOf(possibleSource.at, write);
  return possibleSource.source === 'user'
    ? t('It is not flagged, as what you said at {0} may be this rule in other words.', where)
    : t('It is not flagged, as it may be a lesson from the output at {0}.', where);
}

function sourceSentence({ evidence: [best], write, search, opinion }: Provenance): string {
  if (!best) {
    const messages = countOfUserMessages(search?.userMessages ?? 0);
    const results = countOfToolResults(search?.toolResults ?? 0);
    return write
      ? t(
          'Searched {0} and {1} before the write at {2}; none supports this.',
          messages,
          results,
          writeLine(write),
        )
      : t('Searched {0} and {1} before the write; none supports this.', messages, results);
  }
  const where = lineOf(best.at, write);
  if (opinion?.isApplied && opinion.quoted)
    return t('According to {0}, the source is at {1}.', opinion.model, where);
  if (best.isAssent) return t('You said yes to this at {0}; the wording is the model’s.', where);
  if (best.author === 'user') {
    return {
      quoted: t('You said this at {0}.', where),
      reworded: t('You said this in other words at {0}.', where),
      likely: t('You said something like this at {0} (weak match).', where),
    }[best.strength];
  }
  if (best.author === 'instructions') {
    return {
      quoted: t('Your instructions said this at {0}.', where),
      reworded: t('Your instructions said this in other words at {0}.', where),
      likely: t('Your instructions said something like this at {0} (weak match).', where),
    }[best.strength];
  }
  const tool = toolLabel(best);
  return {
    quoted: t('The output of {0} said this at {1}.', tool, where),
    reworded: t('The output of {0} said this in other words at {1}.', tool, where),
    likely: t('The output of {0} said something like this at {1} (weak match).', tool, where),
  }[best.strength];
}
