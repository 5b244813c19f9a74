// Finds the options that a message picks from the model's reply: by label, as in "b", or by place, as in "the second one".
import { sentencesOf } from '../language/sentences';

/** An option is named at the start of a message. */
const MAX_REPLY_LENGTH = 200;
/** Further on, "the first one" is more often something else that the message speaks of. */
const MAX_PLACE_LENGTH = 40;

/** The label of an option, at the start of a message or after a word such as "option". A bare "a" may be the article. */
const LABEL =
  /(?:^\W{0,3}|\b(?:option|choice|approach|plan|with|w\/|go for|and|pick|prefer|do) #?|方案 ?|[選选][項项]? ?)([b-f1-9](?![\w']|\.\d)|a(?= ?$| ?[^\w ]| (?:please|pls|and|is|but)\b))/gi;
/** The same in the model's reply: at the start of a line, in brackets anywhere, or in a list on one line. */
const OPTION =
  /^[ \t#>*|-]{0,10}(?:(?:option|choice|approach|plan|方案|選項|选项) ?([a-f1-9])\b|\[?([a-f1-9])\**[.):\]：])|\(([a-f1-9])\)|(?<= )\[([a-f1-9])\](?= )|([a-f1-9])(?=[.)] )(?<=[:?] (?:[1a]|[1a][.)] .{1,400} .))/gim;
/** "First, run the tests" names no option, so the word needs "the" before it, "one" after it, or nothing else beside it. */
const PLACE =
  /\b(first|second|third|last)(?= (?:one|option|choice)\b)|\bthe (first|second|third|former|latter)(?= ?(?:$|[,.!]|please|pls))|^(first|second|third|former|latter)\W*$/i;
const INDEX_OF_PLACE: Readonly<Record<string, number>> = {
  first: 0,
  former: 0,
  second: 1,
  third: 2,
  last: -1,
  latter: -1,
};

interface Option {
  readonly label: string;
  readonly text: string;
}

export function hasOption(text: string): boolean {
  return text.search(OPTION) >= 0;
}

/** The text of each option that a message picks. */
export function optionsChosen(message: string, reply: string): string[] {
  const labels = new Set([...message.slice(0, MAX_REPLY_LENGTH).matchAll(LABEL)].map(groupOf));
  const place = PLACE.exec(message.slice(0, MAX_PLACE_LENGTH));
  if (labels.size === 0 && !place) return [];
  const options = optionsIn(reply);
  const named = [...labels].flatMap((label) => options.findLast((one) => one.label === label)?.text ?? []);
  if (named.length > 0 || !place) return named;
  const chosen = lastList(options, reply).at(INDEX_OF_PLACE[groupOf(place)] ?? 0);
  return chosen === undefined ? [] : [chosen];
}

/** An option runs to the next one of its list. An option "A" may hold a numbered list of its own. */
function optionsIn(reply: string): Option[] {
  const all = [...reply.matchAll(OPTION)].map((match) => ({ label: groupOf(match), start: match.index }));
  return [/\d/, /\D/].flatMap((kind) =>
    all
      .filter(({ label }) => kind.test(label))
      .map(({ label, start }, at, list) => ({ label, text: reply.slice(start, list[at + 1]?.start) })),
  );
}

/** Without labels, the options are the two sides of the reply's last "or". */
function lastList(options: readonly Option[], reply: string): string[] {
  const start = options.findLastIndex(({ label }) => label === '1' || label === 'a');
  if (start >= 0) return options.slice(start).map(({ text }) => text);
  const or = /,? or /i;
  const question = sentencesOf(reply).findLast(({ text }) => or.test(text));
  return question?.text.split(or) ?? [];
}

function groupOf(match: RegExpMatchArray): string {
  return (match.slice(1).find(Boolean) ?? '').toLowerCase();
}
