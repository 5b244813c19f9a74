import {
  listDreams,
  reviewDream,
  type ApiAccess,
  type Dream,
  type DreamProgress,
} from '../../audit/compare/dreams';
import { timestamp } from '../../audit/summary';
import { Refusal } from '../../history/refusal';
import { readSettings } from '../../history/settings';
import { plural } from '../../language/plural';
import type { Command } from '../command';
import { COMPARISON_SWITCHES } from '../comparison-lines';
import { idsToTake, rewriteOutput, TAKING_SWITCHES } from '../taking';
import { paint, plain } from '../text';

export const dream: Command = {
  usage: 'dream <list|review> [id]',
  summary: "list the dreams of Anthropic's Managed Agents, or review one; this uses the network",
  switches: { ...COMPARISON_SWITCHES, ...TAKING_SWITCHES },
  async run(options, ...[action, id]) {
    if (action === 'list' && id === undefined) {
      const dreams = await listDreams(access());
      return {
        json: { version: 1, dreams },
        lines: dreams.length > 0 ? dreams.map(dreamLine) : ['There are no dreams for this API key.'],
      };
    }
    if (action !== 'review' || !id)
      throw new Refusal('Run memblame dream list, or memblame dream review ID.');
    idsToTake(options);
    const review = await reviewDream(access(), id, await readSettings(options.stateDir), progressPrinter());
    const { status, error } = review.dream;
    const unfinished = `This dream ${status === 'failed' ? `failed: ${error ?? 'no cause given'}` : 'was cancelled'}. Its store has only what it had written by then.`;
    return rewriteOutput(review, options, [
      dreamLine(review.dream),
      ...(status === 'completed' ? [] : [paint('yellow', unfinished)]),
    ]);
  },
};

function access(): ApiAccess {
  const { ANTHROPIC_API_KEY: key, ANTHROPIC_BASE_URL: address } = process.env;
  if (!key?.trim()) throw new Refusal('Set ANTHROPIC_API_KEY to read dreams.');
  return { key: key.trim(), address: address?.trim() || undefined };
}

function dreamLine({ id, status, created, input, output, sessions }: Dream): string {
  const stores = output === input ? `${input} in place` : `${input} → ${output ?? 'no store yet'}`;
  return `${paint('cyan', id)}  ${plain(status.padEnd(9))}  ${paint('dim', `${timestamp(created)} · ${stores} · ${plural(sessions.length, 'session')}`)}`;
}

/** Prints progress on stderr: every change in a terminal, and one line for each step in a log. */
function progressPrinter(): (progress: DreamProgress) => void {
  let last = '';
  return (progress) => {
    const text = progressText(progress);
    const key = process.stderr.isTTY && progress.step === 'running' ? text : progress.step;
    if (key !== last) process.stderr.write(`${text}\n`);
    last = key;
  };
}

function progressText(progress: DreamProgress): string {
  switch (progress.step) {
    case 'pending':
      return 'Waiting for the dream to start. Ctrl+C leaves it running.';
    case 'running':
      return `Waiting for the dream, which has written ${plural(progress.tokens, 'token')}. Ctrl+C leaves it running.`;
    case 'stores':
      return 'Reading its stores.';
    case 'sessions':
      return `Reading ${plural(progress.total, 'session')}.`;
    case 'searching':
      return 'Tracing what is new.';
  }
}
