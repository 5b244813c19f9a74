// Where the model said a claim before it saved it, and where it read the same in memory. Neither supports the claim.
import { coverage, weightOf } from '../language/terms';
import type { Message } from '../transcripts/event';
import type { Claim } from './claim';
import type { Match, Passage } from './passages';
import { evidenceIn, MAX_KEPT, type SearchResult } from './search-result';
import { anyHas } from './stance';

/** The share of a claim at which a reply or a memory counts as saying the same. */
const SAYS_THE_SAME = 0.6;
/** Taking a fact for a copy of memory needs more, as paths and names recur. */
const RECALLS_FACT = 0.7;

export function noteRepeat(
  claim: Claim,
  result: SearchResult,
  message: Message,
  { terms }: Match,
  passageOf: () => Passage,
): void {
  const isModel = message.author === 'model';
  const isRelay = isModel && message.messageKind !== undefined && message.messageKind !== 'reply';
  const isWanted = !isModel || !result.firstSaid || (isRelay && result.relays.length < MAX_KEPT);
  if (!isWanted || weightOf(terms) < claim.weight * SAYS_THE_SAME) return;
  const passage = passageOf();
  const share = coverage(claim.terms, passage.matched);
  if (share < SAYS_THE_SAME || (!claim.halt && lacksItsFile(claim, passage))) return;
  if (isModel) {
    const said = evidenceIn(message, claim, passage, share);
    // A subagent that only repeats its parent is not where the words began.
    if (message.messageKind === 'unbacked-report' && !result.firstSaid)
      result.unsearched ??= { cause: 'unbacked-report', at: message.at };
    if (isRelay && result.relays.length < MAX_KEPT) result.relays.push(said);
    result.firstSaid ??= said;
  } else if (claim.halt ? anyHas(passage.sentences, 'forbids', 'insists') : share >= RECALLS_FACT) {
    if (share > (result.recalled?.score ?? 0)) result.recalled = evidenceIn(message, claim, passage, share);
  }
}

/** Only the file name identifies a path, since the project's other paths share its folders. */
export function lacksItsFile({ fileNames }: Claim, { sentences }: Passage, about = ''): boolean {
  const texts = [about, ...sentences.map(({ text }) => text)];
  return fileNames.length > 0 && !fileNames.some((name) => texts.some((text) => text.includes(name)));
}
