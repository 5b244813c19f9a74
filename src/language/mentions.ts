// What a statement says about the code: the paths and names in it, and the values that it gives them.
import { hasCue } from './cues';
import { memoized } from './memoized';
import { masked } from './secrets';
import { sentencesOf } from './sentences';

export interface Mention {
  /**
   * `path` is a file or folder, and `name` an identifier, flag or script. The others give `name` a value: a
   * constant's `value`, a package's `version`, or a file's `length` in lines.
   */
  readonly kind: 'path' | 'name' | 'value' | 'version' | 'length';
  readonly name: string;
  readonly value?: string;
  /** The words of the statement that it was read from. They end with the value, if there is one. */
  readonly text: string;
  /** The sentence that it is in, or the part between semicolons. */
  readonly sentence: string;
}

/** The name under which the project's own version is looked up. */
export const OWN_VERSION = 'version';

const ADDRESS = /\b[a-z]{2,10}:\/\/\S+|(?<=\])\([^()\s]{1,400}\)|\[\[[^\]]{1,200}\]\]|~~[^~]{1,600}~~/g;
/** A path has an extension or ends with a slash. A glob counts as its folder. */
const PATH =
  /(?<![^\s`'"(|[*])(?:\.\/)?(\/?(?:[\w.@-]{1,100}\/){0,20}(?:[\w@-][\w.@-]{0,100}\.[a-z][a-z\d]{0,7}(?![\w/-]|\.\w|\()|[\w.@-]{1,100}\/(?![\w.@<{[$-])))/g;
const DRIVE_PATH =
  /(?<![^\s`'"(|[*])[A-Za-z]:[\\/](?:[\w.@-]{1,100}[\\/]){1,20}(?:[\w@-][\w.@-]{0,100}\.[a-z][a-z\d]{0,7}(?![\w\\/-]|\.\w)|(?![\w.@<{[$-]))/g;
const FOLDER_IN_CODE = /(?<=`)((?:[\w.@-]{1,100}\/){1,20}[\w@-]{1,100})(?=`)/g;
/** `snake_case`, `camelCase` and `--flag` are code wherever they stand. */
const COMPOUND =
  /(?<![\w/-])(?:--[a-z][a-z\d-]{3,60}|(?=[A-Za-z_]\w{5,80}\b)\w*(?:[A-Za-z\d]_[A-Za-z\d]|[a-z\d][A-Z])\w*)(?![\w*/<{-])/g;
const CODE_SPAN = /`[^`\n]{1,200}`/g;
/** `Wall` and `seed-db` are code only between backticks. */
const NAME_IN_CODE = /(?<![\w/.-])(?:[A-Z][a-z]{4,30}|[a-z][a-z\d]+(?:[-:][a-z\d]+){1,6})(?![\w*/<{-]|\.\w)/g;
const SCRIPT = /\b(?:npm|pnpm|yarn|bun) run ([a-z][\w:-]{0,60})(?![\w:*<-])/g;
const VALUE =
  /^[`*]{0,3}(?:\s?[=:]\s?| \(| (?:is set to|is|defaults to|of) )[`*]{0,3}(-?\d[\d_]*(?:\.\d+)?(?![\w.,]?\d|[-–+/*x×%]|\s[-–+/*x×]\s?\d)|"[^"\s]{1,60}(?=")|'[^'\s]{1,60}(?='))/;
const VERSION =
  /(?<![\w@./-])(@?[A-Za-z][\w./-]{1,60})[`*]{0,3}(?:( v|@[\^~]?| \(v)| )(\d{1,4}(?:\.\d{1,4}){0,2})(?![\w+%-]|\.\w| ?(?:ms|s|sec|[kmg]b|x|or)\b)/g;
const CURRENT_VERSION =
  /\b(?:current(?:ly)?(?: at| on)? version)\W{1,6}(?:is\W{1,4})?v?(\d+\.\d+\.\d+)(?![\w-])/gi;
/** "A bug in vite 5.1" stays true of that version. */
const ABOUT_A_VERSION =
  /(?:\b(?:in|since|from|to|before|after|until|than|least|unlike|for|vs\.?)|[<>≥≤]=?)\s[`*]*$/i;
const NEGATED = /(?:\b(?:no|not|never|without|avoid|nor)|n['’]t)\b[^,:(—–]{0,40}$/i;
const LENGTH = /^`?[^`.;]{0,60}?[(~ ](\d{2,5}|\d{1,2},\d{3})(?= lines\b)/;

export const mentionsIn = memoized((statement): Mention[] =>
  sentencesOf(masked(statement).replace(ADDRESS, ' '))
    .flatMap(({ text }) => text.split(/;\s|；/))
    .flatMap((sentence) => mentionsInSentence(sentence).map((mention) => ({ ...mention, sentence }))),
);

function mentionsInSentence(sentence: string): Omit<Mention, 'sentence'>[] {
  const found: Omit<Mention, 'sentence'>[] = [];
  const add = (kind: 'path' | 'name', name: string, end?: number): void => {
    found.push({ kind, name, text: name });
    const [words, value] =
      end === undefined ? [] : ((kind === 'path' ? LENGTH : VALUE).exec(sentence.slice(end)) ?? []);
    if (words && value)
      found.push({
        kind: kind === 'path' ? 'length' : 'value',
        name,
        value: value.replace(/^["']/, ''),
        text: name + words,
      });
  };
  for (const { 0: whole, 1: path = '', index } of sentence.matchAll(PATH))
    if (!path.includes('..')) add('path', path, index + whole.length);
  for (const [path] of [...sentence.matchAll(FOLDER_IN_CODE), ...sentence.matchAll(DRIVE_PATH)])
    if (!path.includes('..')) add('path', path);

  const isFileName = (name: string): boolean =>
    found.some(
      (one) =>
        one.kind === 'path' && one.name.startsWith(`${name}.`) && !/[A-Z]/.test(one.name.slice(name.length)),
    );
  for (const { 0: name, index } of sentence.matchAll(COMPOUND))
    if (!isFileName(name)) add('name', name, index + name.length);
  for (const [span] of sentence.matchAll(CODE_SPAN))
    for (const [name] of span.matchAll(NAME_IN_CODE)) add('name', name);
  for (const [, name = ''] of sentence.matchAll(SCRIPT)) add('name', name);

  for (const { 0: text, 1: name = '', 2: sign, 3: value = '', index } of sentence.matchAll(VERSION)) {
    // "React 18, with hooks" gives a version, and "the next 3 steps" does not.
    const isBare = !sign && !value.includes('.');
    const endsPhrase = /^(?:[`*]*\s?(?:[,.;:()|/]|\+\s|$)| (?:and|with)\b)/.test(
      sentence.slice(index + text.length),
    );
    if ((isBare && !(/^[A-Z]/.test(name) && endsPhrase)) || ABOUT_A_VERSION.test(sentence.slice(0, index)))
      continue;
    const key = name.toLowerCase().replace(/\.js$/, '');
    if (key !== OWN_VERSION) found.push({ kind: 'version', name: key, value, text });
  }
  for (const [text, value = ''] of sentence.matchAll(CURRENT_VERSION))
    found.push({ kind: 'version', name: OWN_VERSION, value, text });
  return found;
}

/** On any system, since memory is copied between them. */
export function isAbsolute(path: string): boolean {
  return /^(?:[a-z]:)?[\\/]/i.test(path);
}

/** A name such as `remove_user` or `old/` is no cue, so each becomes a meaningless word. */
export function withoutNames(text: string): string {
  return text.replace(CODE_SPAN, 'x').replace(PATH, 'x').replace(COMPOUND, 'x');
}

export const tellsOfThePast = memoized((text) => hasCue('past', withoutNames(text)));

/** Whether the sentence says that this is how things are, and not how they were, might be or must not be. */
export function isClaimed({ kind, text, sentence }: Mention): boolean {
  const at = sentence.indexOf(text);
  const isReplaced = /^[`*]*\s?(?:→|[-=]>)\s?(?:`|\S*[_/.]\w|\w*[a-z][A-Z])/.test(
    sentence.slice(at + text.length),
  );
  if (isReplaced || tellsOfThePast(sentence) || NEGATED.test(sentence.slice(0, at))) return false;
  // A removed path or name once existed, so it cannot be a plan. A value can be a plan or an example: "`size = 0` → a crash".
  if (kind === 'path' || kind === 'name') return true;
  return (
    !/^\W{0,3}(?:→|[-=]>)/.test(sentence.slice(at + text.length)) &&
    !hasCue('hypothetical', withoutNames(sentence))
  );
}
