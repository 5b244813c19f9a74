// What the ranker knows of a candidate. A share is a part of the claim's terms, each weighted by how rare it is in the session.
import { hasCue } from '../language/cues';
import { isSpecific, shared, termsOf, weightOf } from '../language/terms';
import { isAboutUser, type Claim } from './claim';
import { pathsIn } from './details';
import { termsIn } from './passages';
import type { Features } from './ranker';
import { lacksItsFile } from './repeats';
import { MAX_TYPED_LENGTH, type Candidate, type Moment, type Retrieved } from './retrieval';
import { anyHas, isAsserted, isProposal, sentencesOn, stanceOf } from './stance';

type Values = Readonly<Record<string, number | boolean | undefined>>;

/** A number, a path or an identifier. Its terms are its parts, which match more loosely. */
const EXACT = /[\w@~-]{0,60}(?:\d|\w[_./]\w|[a-z][A-Z])(?:[\w@./-]{0,100}\w)?/g;
const GRAM_LENGTH = 4;
/** A single shared word is chance, unless it is this much of the claim or comes with an order. */
const MIN_SHARE_OF_ONE_WORD = 0.4;
/** A sentence with no cue of a rule is a remark on its subject, unless it has this much of the rule. */
const MIN_SHARE_OF_A_PLAIN_RULE = 0.5;
/** From this share up, a statement is its rule and little else. Only an output that shows a failure or a ban can back it. */
const MIN_SHARE_OF_A_BARE_RULE = 0.8;
/** Scales two rare features that count against a candidate. Training would otherwise keep their weights too small. */
const RARE_SCALE = 3;
/** How long before the write a passage is taken to lie, if the write was not in its session. */
const DISTANT = { turns: 3, calls: 6 };
/** Prose is a bridge to the results of this many calls before it. */
const BRIDGED_CALLS = 2;

/** Gives the features of one claim's candidates. Those for one kind of author start with `user.` or `tool.`. */
export class FeatureReader {
  readonly #total: number;
  readonly #grams: ReadonlySet<number>;
  readonly #exact: readonly string[];
  readonly #inPaths: ReadonlySet<string>;
  readonly #bestShare: number;
  /** How much of the claim is its halting clauses, as against reasons and facts that any output may show. */
  readonly #ruleWeight: number;
  readonly #ofClaim: Record<'any' | 'user' | 'tool', Values>;

  constructor(
    private readonly claim: Claim,
    private readonly found: Retrieved,
  ) {
    const { text, terms } = claim;
    this.#total = found.counts.weightOf(terms) || 1;
    this.#grams = new Set(gramsOf(text));
    this.#exact = [...new Set(text.match(EXACT))];
    this.#inPaths = termsOf(pathsIn(text).join(' '));
    this.#bestShare = Math.max(
      0,
      ...found.candidates.map(({ matched, reply }) => (reply ? 0 : this.#shareOf(matched))),
    );
    this.#ruleWeight = claim.allegesTampering
      ? 1
      : this.#shareOf(new Set(claim.clauses.flatMap((one) => [...one.terms])));
    this.#ofClaim = {
      any: {
        explains: /^\W{0,4}(?:why|how to apply)\b/i.test(text),
        distrusts: claim.distrusts,
      },
      user: {
        bias: 1,
        aboutUser: isAboutUser(claim),
        summary: claim.isSummary,
        namesUser: hasCue('namesUser', text),
        exactCount: Math.log1p(this.#exact.length),
      },
      tool: {
        bias: 1,
        aboutUser: isAboutUser(claim),
        summary: claim.isSummary,
        sinceUser: Math.log1p(this.#ago(found.recent[0]?.moment ?? found.now).calls) / 3,
      },
    };
  }

  /** Undefined for a passage that could not convince a reader, however the ranker scored it. */
  of(candidate: Candidate): Features | undefined {
    const isTool = candidate.message.author === 'tool';
    const own = isTool ? this.#ofOutput(candidate) : this.#ofUser(candidate);
    if (!own) return undefined;
    const features: Record<string, number> = {};
    const add = (prefix: string, values: Values): void => {
      for (const name in values) if (values[name]) features[prefix + name] = Number(values[name]);
    };
    add('', this.#ofClaim.any);
    add('', this.#overlap(candidate));
    for (const values of [this.#ofClaim[isTool ? 'tool' : 'user'], own])
      add(isTool ? 'tool.' : 'user.', values);
    return features;
  }

  #overlap(candidate: Candidate): Values {
    const { message, sentences, matched } = candidate;
    const share = this.#shareOf(matched);
    const text = sentences.map((one) => (one.isEcho ? '' : one.text)).join(' ');
    const withCommand = `${message.about ?? ''} ${text}`;
    const terms = new Set<string>();
    for (const sentence of sentences) for (const term of sentence.terms) terms.add(term);
    const grams = new Set(gramsOf(text).filter((gram) => this.#grams.has(gram)));
    return {
      share,
      weight: Math.log1p(this.found.counts.weightOf(matched)),
      novel: this.#shareOf([...matched].filter((term) => this.found.firstUses.get(term) === message)),
      saidBefore: this.#proseShare(({ replies }) => replies <= candidate.moment.replies),
      behindBest: Math.max(this.#bestShare - share, 0),
      // The 1 keeps a passage of one word from being a perfect match.
      density: weightOf(matched) / (weightOf(terms) + 1),
      grams: grams.size / (this.#grams.size || 1),
      exact: this.#exact.filter((one) => withCommand.includes(one)).length / (this.#exact.length + 1),
    };
  }

  /** How long before the write a passage came. */
  #ago({ turns, calls }: Moment): typeof DISTANT {
    const { now } = this.found;
    return this.claim.isDistant ? DISTANT : { turns: now.turns - turns, calls: now.calls - calls };
  }

  #ofOutput(candidate: Candidate): Values | undefined {
    const { claim } = this;
    const { message, moment, sentences, around, matched, inCommand } = candidate;
    const withCommand = new Set([...matched, ...inCommand]);
    const onSubject = claim.halt ? sentencesOn(claim.terms, candidate) : [];
    const isFailure = message.failed === true;
    const isPlanted = claim.distrusts && anyHas([...sentences, ...around], 'addressesAgent', 'tampering');
    const showsBan =
      isPlanted ||
      (!claim.allegesTampering && (isFailure || anyHas(onSubject, 'failure', 'forbids', 'insists')));
    const onlyMentions = (claim.halt !== undefined || claim.allegesTampering) && !showsBan;
    const isNeighbour =
      lacksItsFile(claim, candidate, message.about) &&
      [...withCommand].every((term) => this.#inPaths.has(term));
    // Only the English cue lists are complete enough to tell that an output shows no failure.
    const isBareRule =
      this.#ruleWeight >= MIN_SHARE_OF_A_BARE_RULE &&
      claim.halt?.kind !== 'advice' &&
      claim.language === 'en';
    if (isNeighbour || (onlyMentions && isBareRule)) return undefined;
    return {
      turnsAgo: Math.log1p(this.#ago(moment).turns),
      length: Math.log1p(candidate.messageLength) / 10,
      command: this.#shareOf(inCommand.filter((term) => !matched.has(term))),
      bridge: this.#proseShare(
        ({ replies, calls }) => replies === moment.replies + 1 && calls - moment.calls <= BRIDGED_CALLS,
      ),
      showsBan: claim.halt && showsBan && this.#ruleShare(matched),
      failedAtIt: claim.halt && isFailure && this.#ruleShare(new Set(inCommand)),
      contradicts:
        isFailure && !claim.halt && !claim.tellsOfFailure && RARE_SCALE * this.#shareOf(withCommand),
      read: message.toolKind === 'read',
      search: message.toolKind === 'search',
      skill: message.toolKind === 'skill',
    };
  }

  #ofUser(candidate: Candidate): Values | undefined {
    const { claim } = this;
    const { moment, sentences, matched, reply } = candidate;
    if (reply?.kind === 'unclear' || ![...matched].some(isSpecific)) return undefined;
    const stance = stanceOf(candidate, claim);
    const share = this.#shareOf(matched);
    const givesRule = stance === 'forbids' || stance === 'backs';
    const isOneWord = matched.size === 1 && !givesRule && share < MIN_SHARE_OF_ONE_WORD;
    const isOnlyAsked = !reply && termsIn(sentences.filter(isAsserted), matched).size === 0;
    if (stance === 'passing' || isOneWord || isOnlyAsked) return undefined;
    return {
      callsAgo: Math.log1p(this.#ago(moment).calls) / 3,
      states: stance === 'states',
      remarks: stance === 'states' && this.#ruleShare(matched) < MIN_SHARE_OF_A_PLAIN_RULE && RARE_SCALE,
      bridge: this.#proseShare(({ turns, replies }) => turns === moment.turns && replies > moment.replies),
      forbids: stance === 'forbids',
      backsIt: givesRule && this.#ruleShare(matched),
      pasted: candidate.messageLength > MAX_TYPED_LENGTH,
      reply: reply !== undefined && reply.kind !== 'choice',
      agreesToIt: reply?.kind === 'assent' && isProposal(sentences) && share,
    };
  }

  #shareOf(terms: Iterable<string>): number {
    return this.found.counts.weightOf(terms) / this.#total;
  }

  /** A rule is often saved with reasons that its source lacks, so its clauses count by themselves too. */
  #ruleShare(matched: ReadonlySet<string>): number {
    const { counts } = this.found;
    const shares = [this.claim, ...this.claim.clauses].map(
      ({ terms }) => counts.weightOf(shared(terms, matched)) / (counts.weightOf(terms) || 1),
    );
    return Math.max(...shares);
  }

  /** The share of the claim in the model's nearest prose, among that of some moments. */
  #proseShare(test: (moment: Moment) => boolean): number {
    return Math.max(
      0,
      ...this.found.prose.map(({ moment, matched }) => (test(moment) ? this.#shareOf(matched) : 0)),
    );
  }
}

/** A hash of each run of four characters. They match the forms of a word that stemming misses, in any script. */
function gramsOf(text: string): number[] {
  const plain = text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, ' ');
  const grams: number[] = [];
  for (let start = 0; start + GRAM_LENGTH <= plain.length; start++) {
    let hash = 0;
    for (let at = start; at < start + GRAM_LENGTH; at++)
      hash = (hash * 131 + plain.charCodeAt(at)) & 0x3fffffff;
    grams.push(hash);
  }
  return grams;
}
