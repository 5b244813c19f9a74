import { plural } from '../language/plural';
import type { Doubt, Trace } from '../provenance/trace';
import type { Origin } from '../rules/rule';
import { lineOf, originOf, writeLine } from '../rules/wording';
import type { Basis } from './report';

const DOUBTS: Readonly<Record<Doubt, string>> = {
  'no-write':
    'No transcript on disk wrote this: the transcript has expired, or a person or a script wrote it.',
  gap: 'Part of the session before the write is damaged, was not recorded or is an image, and the source could lie there.',
  language: 'You wrote in another language than this statement, so the two cannot be compared.',
  instructions: 'Your instruction files say this today, but the session did not record loading them.',
  'unmatched-order':
    'You said something before the write that may be this rule, in words too different to tell.',
  'earlier-memory': 'It repeats an earlier memory whose own write is not on record.',
};

/** One plain sentence, or two, on how a source was decided. */
export function explanationOf(trace: Trace, basis: Basis | undefined, first?: Origin): string {
  if (basis === 'rewrite' && first) {
    const { search, write } = first.trace;
    const then = trace.source === 'assistant' ? { ...trace, search, write } : trace;
    const how = first.isTyped
      ? 'You saved that text in the editor.'
      : explanationOf({ ...then, lineage: [] }, undefined);
    return `A rewrite ${first.isLoose ? 'seems to have ' : ''}made this from a statement in ${first.hops.at(-1)?.file ?? ''}. ${how}`;
  }
  if (basis === 'editor') return 'You saved this text in the editor.';
  if (basis === 'prompts')
    return 'No transcript on disk wrote this, but your prompt history has you saying it.';
  const kept = basis === 'kept' ? ' Kept from an earlier audit: the transcript no longer tells.' : '';
  const origin = trace.lineage.at(-1);
  const copied =
    origin && trace.doubt !== 'earlier-memory' && trace.doubt !== 'no-write'
      ? `It comes from an earlier note in ${origin.file}. `
      : '';
  return copied + (trace.doubt ? DOUBTS[trace.doubt] : sourceSentence(trace)) + kept;
}

function sourceSentence({ evidence: [best], write, search }: Trace): string {
  if (!best) {
    const searched = `${plural(search?.userMessages ?? 0, 'user message')} and ${plural(search?.toolResults ?? 0, 'tool result')}`;
    return `Searched ${searched} before the write${write ? ` at ${writeLine(write)}` : ''}; none supports this.`;
  }
  const where = lineOf(best.at, write);
  if (best.isAssent) return `You said yes to this at ${where}; the wording is the model’s.`;
  const who =
    best.author === 'user'
      ? 'You'
      : best.author === 'instructions'
        ? 'Your instructions'
        : `The output of ${originOf(best)}`;
  return {
    quoted: `${who} said this at ${where}.`,
    reworded: `${who} said this in other words at ${where}.`,
    likely: `${who} said something like this at ${where}; the match is loose.`,
  }[best.strength];
}
