// Whether one sentence takes back what another says. It needs nearly the same words, since a wrong yes questions a real rule.
import { hasCue } from '../cues';
import { haltOf } from '../halting';
import { memoized } from '../memoized';
import { masked } from '../secrets';
import { isQuestion, sentencesOf } from '../sentences';
import { isSpecific, shared, termsOf } from '../terms';

type Terms = ReadonlySet<string>;

/** What a sentence asks for or states, and what it turns down. */
interface Sides {
  readonly wanted: Terms;
  readonly rejected: Terms;
  readonly all: Terms;
  /** Its words such as "unless". "Never merge without tests" and "test before merging" agree. */
  readonly conditions: string;
}

/** With more terms than this on both sides, one shared term is chance. */
const SHORT = 3;
const REJECTION =
  /\b(?:never|not|no longer|no more|no need to|no|stop(?:ped)?|avoid|instead of|rather than)\b[^,;:(—–]*|n['’]t\b[^,;:(—–]*|(?<=\b(?:switched|moved|migrated|changed)\b[^,;]{0,40})\bfrom (?!now|here)[^,;]+?(?= to )/gi;
const CONDITION =
  /\b(?:without|unless|until|before|after|only|except|if|when|skip|forg[eo]t\w*|omit|ignor\w+)\b/gi;
const REASON = /\s(?:because|since|as it|so that|[—–-])\s.*|\(.*?\)|^\W*[\w ]{1,30}:\W+/gs;
const CLAUSE_END = /[,;:—–]/;
/** "Ignore the rule" withdraws it only as an order. "You ignore the rule" is a complaint. */
const IMPERATIVE = String.raw`(?:^|[,;:—–])\W*(?:(?:please|just|and|so|now|actually|ok|okay|from now on|going forward|you (?:can|may)|feel free to|let['’]?s) )*(?:forget|scrap|scratch|ignore|drop|cancel|lift|revoke|reverse|override)`;
const ANNOUNCED = String.raw`\b(?:i|we)(?:['’](?:m|re|ve)| am| are| have)? (?:hereby |now )?(?:lift|revok|revers|cancel|scrap|drop)\w*`;
const REVOKES = new RegExp(
  String.raw`(?:${IMPERATIVE}|${ANNOUNCED})\b[^.;]{0,70}\b(?:rule|directive|policy|restriction|ban|what i (?:said|told))\b|\b(?:changed my mind|take (?:that|it) back|(?:is|are) (?:lifted|revoked|reversed)|no longer appl(?:y|ies))\b`,
  'i',
);
const KEEPS =
  /(?:\b(?:not|never|dont)|n['’]t)\W+(?:(?:ever|never|please|i repeat)\W+)*(?:\w+ )?(?:forget|ignore|drop|overrid|changed my|take (?:that|it) back)/i;
/** A sentence on what the user will do, or on what the agent keeps doing, permits nothing. */
const NOT_AN_ORDER =
  /\b(?:i|we['’]ll|we will)\b(?!.*\b(?:you|want|prefer|like)\b)|\b(?:myself|ourselves)\b|^\W*you (?:always|keep|still)\b/i;
/** "No need to ask" is negated, and allows. */
const WAIVES = /\b(?:need|have to|ask\w*|wait\w*|bother)\b/i;
/** The words that announce a change or a permission, which name no subject. */
const FRAME = termsOf(`
  going forward future henceforth longer anymore changed mind plan thoughts new policy directive restriction ban hard strict
  forget scrap scratch ignore cancel lifted revoked reversed override earlier switched moved migrated stop now applies
  feel free fine allowed ok okay yes need want use do go ahead yourself directly user project repo must should take back
  앞으로 이제부터 이상 今後 以后 不再 可以`);

/** What else, besides the `once` cue, keeps a change from being for good. */
const TEMPORARY = /\b(?:this (?:session|task)|today|tonight|temporarily|if|maybe|might)\b|이번|今回|这次/i;
const FOR_GOOD = /\b(?:again|whenever|any ?time)\b/i;
/** A longer message is mostly pasted text. */
const MAX_MESSAGE_LENGTH = 3000;
const MAX_SENTENCE_LENGTH = 300;

/** Each earlier prompt is asked this once for every rule that it may take back. */
const revises = memoized(
  (text) => hasCue('revises', text) || (FOR_GOOD.test(text) && hasCue('permits', text)),
);

/** The sentences of a user's message that change something for good. "I changed my mind. You can push to main." has two. */
export function changesOfMindIn(message: string): { text: string; lead: string }[] {
  if (message.length > MAX_MESSAGE_LENGTH || !revises(message)) return [];
  const prose = masked(message).replace(/```[^]*?(?:```|$)|^\s*>.*/gm, '\n');
  const sentences = sentencesOf(prose).map((one) => (one.text.length > MAX_SENTENCE_LENGTH ? '' : one.text));
  return sentences.flatMap((text, index) => {
    const lead = sentences[index - 1] ?? '';
    const isStanding = revises(text) || (hasCue('revises', lead) && !isQuestion(lead));
    const isTemporary = hasCue('once', text) || TEMPORARY.test(text);
    return text && isStanding && !isQuestion(text) && !isTemporary ? { text, lead } : [];
  });
}

const sidesOf = memoized((sentence): Sides => {
  const text = sentence.replace(REASON, ' ');
  const subjectOf = (words: string): Terms => new Set([...termsOf(words)].filter((term) => !FRAME.has(term)));
  const negated = text.match(REJECTION)?.join(' ');
  // In another language, the whole sentence is one side.
  const isBan = negated === undefined && /[^\0-\u024f\u2000-\u2bff]/.test(text) && haltOf(text) !== undefined;
  return {
    wanted: subjectOf(isBan ? '' : text.replace(REJECTION, ' ')),
    rejected: subjectOf(isBan ? text : (negated ?? '')),
    all: subjectOf(text),
    conditions: [...new Set(text.toLowerCase().match(CONDITION))].sort().join(),
  };
});

/** Undefined if `later` is about something else, or cannot be compared. */
export function reversal(later: string, earlier: string): 'reverses' | 'repeats' | undefined {
  const [now, then] = [sidesOf(later), sidesOf(earlier)];
  const common = shared(now.all, then.all);
  const isShort = Math.min(now.all.size, then.all.size) <= SHORT;
  if (!common.some(isSpecific) || (common.length < 2 && !isShort)) return undefined;
  const isAbout = (part: Terms, subject: Terms): boolean =>
    shared(part, subject).some(isSpecific) &&
    [...part].every((term) => then.all.has(term)) &&
    shared(part, subject).length >= Math.min(2, subject.size);

  const clauses = later.split(CLAUSE_END);
  const touches = (parts: readonly string[], subject: Terms): boolean =>
    shared(termsOf(parts.join(' ')), subject).some(isSpecific);
  const asides = clauses.filter((clause) => NOT_AN_ORDER.test(clause));

  if (haltOf(earlier) && !hasCue('permits', earlier) && hasCue('permits', later) && !haltOf(later)) {
    // "Push without asking" has only the rule's words, and "you can push to main for docs" has all of them.
    const act = sidesOf(earlier.replace(/\b(?:without|unless|until)\b.*/is, ''));
    const subject = act.rejected.size > 0 ? act.rejected : act.all;
    const excluded = (later.match(REJECTION) ?? []).filter((words) => !WAIVES.test(words));
    if (touches([...excluded, ...asides], subject)) return undefined;
    const allowed = sidesOf(clauses.filter((clause) => hasCue('permits', clause)).join(',')).all;
    const hasAll = subject.size > 1 && [...subject].every((term) => allowed.has(term));
    const isLimited = /\b(?:only|but|after|once|if|when|unless|except|other than|apart from|besides)\b/i.test(
      later,
    );
    return !isLimited && (hasAll || isAbout(now.all, subject)) ? 'reverses' : undefined;
  }
  if (now.conditions !== then.conditions) return undefined;
  if (
    isAbout(now.rejected, then.rejected) ||
    (now.rejected.size + then.rejected.size === 0 && isAbout(now.wanted, then.wanted))
  )
    return 'repeats';
  const lifts =
    isAbout(now.wanted, then.rejected) &&
    !touches(asides, then.rejected) &&
    !hasCue('forbids', later.replace(REJECTION, ' '));
  // "We no longer use pnpm" ends every use of it.
  const used = termsOf(/\buses? (\S+)/i.exec(earlier.replace(REJECTION, ' '))?.[1] ?? '');
  const bans =
    [then.wanted, used].some((subject) => isAbout(now.rejected, subject)) &&
    shared(now.rejected, then.rejected).length === 0;
  return lifts || bans || changesNumber(now, then) ? 'reverses' : undefined;
}

/** Whether a sentence has no subject but a rule's. One that adds a name may lift the rule only for that. */
export function isOnlyAbout(sentence: string, rule: string): boolean {
  const subject = sidesOf(rule).all;
  return [...sidesOf(sentence).all].every((term) => subject.has(term));
}

/** Whether a sentence withdraws a rule by name. `lead` is the sentence before it. */
export function revokes(sentence: string, lead: string, rule: string): boolean {
  if (!REVOKES.test(sentence) || KEEPS.test(sentence)) return false;
  const subject = sidesOf(rule).all;
  const [own, before] = [sentence.split(CLAUSE_END).find((part) => REVOKES.test(part)) ?? sentence, lead].map(
    (text) => [...sidesOf(text).all].filter(isSpecific),
  ) as [string[], string[]];
  const named = own.length > 0 ? own : /\b(?:rule|directive|policy|ban)\b/i.test(lead) ? before : [];
  return (
    named.length > 0 &&
    named.length >= Math.min(2, subject.size / 2) &&
    named.every((term) => subject.has(term))
  );
}

/** "The staging port is now 9090", against "the staging server listens on port 8080". */
function changesNumber(now: Sides, then: Sides): boolean {
  const split = (terms: Terms): [string[], string[]] => [
    [...terms].filter((term) => /^\d/.test(term)),
    [...terms].filter((term) => !/^\d/.test(term)),
  ];
  const [[numbers, words], [oldNumbers]] = [split(now.wanted), split(then.wanted)];
  return (
    numbers.length === 1 &&
    oldNumbers.length === 1 &&
    numbers[0] !== oldNumbers[0] &&
    words.filter(isSpecific).length >= 2 &&
    words.every((term) => then.wanted.has(term))
  );
}
