// Sends requests to a model, one at a time.
import { t } from '@vscode/l10n';
import { masked } from '../language/secrets';
import { causeOf, Refusal } from '../history/refusal';
import type { Fault } from './replies';

export interface Reply {
  readonly text: string;
  /** The name to show beside its answers. */
  readonly model: string;
}

/** Rejects with the cause if there is no reply. */
export type Model = (prompt: string, signal: AbortSignal) => Promise<Reply>;

/** A failure that the next request would meet too. */
export class ModelUnavailable extends Refusal {}

/** How many answers were kept, and how many were dropped for each reason. */
export interface Tally {
  readonly kept: number;
  readonly bad: Readonly<Partial<Record<Fault, number>>>;
}

export interface Outcome extends Tally {
  /** The requests that got a reply. */
  readonly requests: number;
  /** Why some request got none. Null after a cancel too. */
  readonly failure: string | null;
  /** How the first reply that was not JSON began. */
  readonly unreadable?: string;
}

/** The requests of one run. The editor has them in another thread. */
export interface Requests {
  readonly count: number;
  promptAt(index: number): string | Promise<string>;
  /** Checks a reply and keeps its good answers at once, so that an interrupted run loses none. */
  take(index: number, reply: Reply): Promise<Tally>;
}

/** One request may fail for its own content, and must not block the others in every run. */
const MAX_FAILURES_IN_A_ROW = 2;
const MAX_SHOWN_REPLY = 80;
const LASTING_CAUSE =
  /quota|(?:rate|usage|session|weekly|spend\w*)[ _-]?limit|limit (?:reached|exceeded)|hit your .{0,20}limit|too many requests|credit balance|out of credits|\b(?:401|402|429)\b|not logged in|\/login|unauthori[sz]ed|api[ _-]?key/i;

/** Whether a message tells of a used-up quota or a missing login. */
export function isLastingCause(message: string): boolean {
  return LASTING_CAUSE.test(message);
}

export async function askAll(
  requests: Requests,
  model: Model,
  signal: AbortSignal,
  onRequest?: (index: number) => void,
): Promise<Outcome> {
  const bad: Partial<Record<Fault, number>> = {};
  let [kept, replies, failuresInARow] = [0, 0, 0];
  let failure: string | null = null;
  let unreadable: string | undefined;
  const isCancelled = (): boolean => signal.aborted;
  for (let index = 0; index < requests.count && !isCancelled(); index++) {
    onRequest?.(index);
    const prompt = await requests.promptAt(index);
    let reply: Reply;
    try {
      reply = await model(prompt, signal);
    } catch (error) {
      if (isCancelled()) break;
      failure = causeOf(error);
      const isLasting = error instanceof ModelUnavailable || isLastingCause(failure);
      if (isLasting || ++failuresInARow >= MAX_FAILURES_IN_A_ROW) break;
      continue;
    }
    const tally = await requests.take(index, reply);
    if (tally.bad.unreadable) unreadable ??= startOf(reply.text);
    [kept, replies, failuresInARow] = [kept + tally.kept, replies + 1, 0];
    for (const [fault, count] of faultsOf(tally)) bad[fault] = (bad[fault] ?? 0) + count;
  }
  return { requests: replies, kept, bad, failure, ...(unreadable !== undefined && { unreadable }) };
}

function startOf(reply: string): string {
  const line = masked(reply).trim().replace(/\s+/g, ' ');
  return line.length > MAX_SHOWN_REPLY ? `${line.slice(0, MAX_SHOWN_REPLY).replace(/\p{Cs}$/u, '')}…` : line;
}

function faultsOf({ bad }: Tally): [Fault, number][] {
  return Object.entries(bad) as [Fault, number][];
}

/** A sentence on the dropped answers, if there were any. */
export function describeBad(tally: Tally): string | undefined {
  const faults = faultsOf(tally);
  const reasons = faults.map(
    ([fault, count]) =>
      ({
        unreadable: t('{0} not in JSON', count),
        missing: t('{0} missing from the reply', count),
        'unknown-passage': t('{0} with an unknown passage', count),
        'quote-not-found': t('{0} with a quotation that is not in the passage', count),
        'cut-off': t('{0} from a model that may not have read the whole prompt', count),
        implausible: t('{0} at odds with the record', count),
      })[fault],
  );
  const total = faults.reduce((sum, [, count]) => sum + count, 0);
  if (total === 0) return undefined;
  return total === 1
    ? t('1 bad answer changed nothing: {0}.', reasons.join(', '))
    : t('{0} bad answers changed nothing: {1}.', total, reasons.join(', '));
}
