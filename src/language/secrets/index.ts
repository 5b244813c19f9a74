// Finds and masks credentials, with secretlint's recommended rules and with patterns for what they miss.
// The rules are synchronous and are called directly. Secretlint's own runner is not, and its profiler keeps a record of every run.
import type * as Secretlint from 'secretlint-rules';
import { assignedSecretsIn, NAME_END, tableSecretsIn } from './assignments';
import { PATTERN_SIGN, patternSecretsIn, type Secret } from './patterns';

interface Problem {
  readonly range: readonly [number, number];
  readonly message: { readonly id: string; readonly data?: Readonly<Record<string, unknown>> };
}

/**
 * A quick filter: every match of a rule contains one of these, so nearly all text skips the rules.
 * A sign that begins with common letters is looked for from a later character, which is quicker.
 */
const RULE_SIGN =
  /A(?:[KS]IA|[GINR][DOPV]A|3T[A-Z\d])[A-Z\d]{16}|[Kk](?<=[Aa](?:ccess|CCESS)_?.)(?:ey|EY)|:\/\/[^\s:/]{1,256}:[^\s@/]{1,256}@|KEY(?<=PRIVATE KEY)|T3BlbkFJ|\.(?<=hooks\.)slack\.com|-(?<=(?:sk-ant|xox[bpaor]|xapp|glpat|tskey)-)|dapi[\dA-Fa-f]{32}|\.(?<=(?:SG|hv[sbr])\.)[\w-]{20}|_(?<=(?:npm|gsk|hf|lin_api|ntn|shp(?:pa|ca|at|ss)|gh[pousr]|github_pat|glc|glsa|ops|vc[piark]|dckr_pat|figd|k_live|k_test|cf(?:k|ut|at))_)[\w+/-]{20}/;

const SIGN = new RegExp(`${RULE_SIGN.source}|${PATTERN_SIGN.source}`);

/** With the comment filter, a line of memory could hide a secret. The rule for Google's keys reads files. */
const LEFT_OUT = /-(?:filter-comments|gcp)$/;
const PASSWORD = /^([a-z+:]+\/\/[^:]+:)([^@]+)@/i;
/** A line of a private key. Secretlint misses a key that is cut short, or whose lines a tool has numbered. */
const KEY_LINE = /(?<![A-Za-z\d+/])[A-Za-z\d+/]{64}(?:[A-Za-z\d+/]{6})?(?![A-Za-z\d+/=])/g;
/** Enough of a token to tell which one it is, as in `ghp_`. */
const SHOWN_PREFIX = /^[a-z]{2,6}[_-]/;
/** Secrets of these kinds have no prefix, so all of the value is masked. */
const NO_KNOWN_FORM = /^(?:basicauth|database|password|key)/;

/** A password such as `postgres` is a word too, and stars for it elsewhere would spoil the text and give it away. */
const PLAIN_WORD = /^(?:[a-z]{0,8}|.{0,5})$/;
/** Each credential that is looked for again costs a pass over the text. */
const MAX_REPEATED = 100;

function mayHoldSecret(text: string): boolean {
  return NAME_END.test(text) || SIGN.test(text);
}

/** In order, and without overlaps. */
export function secretsIn(text: string): Secret[] {
  if (!mayHoldSecret(text)) return [];
  // In JSON, the `n` of a line break would join the word after it.
  const content = text.replace(/\\[nrt]|\\(?=")/g, (escape) =>
    escape === '\\n' ? ' \n' : ' '.repeat(escape.length),
  );
  // If two secrets start at the same offset, the first one gives the kind.
  const found = [...ruleSecretsIn(content), ...patternSecretsIn(content), ...assignedSecretsIn(content)];
  const merged: Secret[] = [];
  for (const secret of found.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (!last || secret.start >= last.end) merged.push(secret);
    else merged[merged.length - 1] = { ...last, end: Math.max(last.end, secret.end) };
  }
  return merged;
}

function ruleSecretsIn(content: string): Secret[] {
  if (!RULE_SIGN.test(content)) return [];
  const found: Secret[] = [];
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- most runs never need it
  const { rules } = require('secretlint-rules') as typeof Secretlint;
  for (const rule of rules.filter(({ meta }) => !LEFT_OUT.test(meta.id))) {
    const kind = rule.meta.id.replace('@secretlint/secretlint-rule-', '');
    const context = {
      createTranslator: () => (id: string, data: unknown) => ({ id, data }),
      report: (problem: Problem) => {
        // The option for AWS's key ids also reports account numbers, which are no secret.
        if (problem.message.id !== 'AWSAccountID') found.push({ kind, ...spanOf(problem, content) });
      },
    };
    void rule.create(context as never, { enableIDScanRule: true }).file?.({ content } as never);
  }
  return found;
}

function spanOf({ range: [start, end], message }: Problem, content: string): Omit<Secret, 'kind'> {
  // Some ranges start at the name before the credential, and so end too early.
  const key = message.data?.KEY ?? message.data?.TOKEN;
  const at = typeof key === 'string' ? content.indexOf(key, start) : -1;
  if (typeof key === 'string' && at >= 0) return { start: at, end: at + key.length };
  const [, lead, password] = PASSWORD.exec(content.slice(start, end)) ?? [];
  if (lead === undefined || password === undefined) return { start, end };
  return { start: start + lead.length, end: start + lead.length + password.length };
}

/** The text with stars for its secrets. Offsets and lines stay as they were. Mask before cutting: half a secret is not found. */
export function masked(text: string): string {
  return maskedWith(text, []);
}

/** Also masks the `known` values, which `credentialsIn` found elsewhere. A password alone looks like any word. */
export function maskedWith(text: string, known: readonly string[]): string {
  if (known.length === 0 && !mayHoldSecret(text)) return text;
  const hidden = hiddenIn(text);
  let result = starred(text, hidden);
  if (text.includes('PRIVATE KEY-----')) result = result.replace(KEY_LINE, stars);
  for (const value of [...valuesOf(hidden, text), ...known]) result = result.replaceAll(value, stars);
  return result;
}

/** Stars only the cells that their column's heading shows to be credentials. */
export function maskedColumns(text: string): string {
  return starred(text, tableSecretsIn(text));
}

function starred(text: string, secrets: readonly Secret[]): string {
  let result = '';
  for (const { start, end } of secrets)
    result += text.slice(result.length, start) + stars(text.slice(start, end));
  return result + text.slice(result.length);
}

/** Masks a piece of `whole` just as it is masked within the whole text. */
export function maskedPart(piece: string, whole: string): string {
  const at = whole.indexOf(piece);
  return at < 0 ? maskedWith(piece, credentialsIn(whole)) : masked(whole).slice(at, at + piece.length);
}

/** The values that masking hides in the text, for `maskedWith`. */
export function credentialsIn(text: string): string[] {
  return valuesOf(hiddenIn(text), text);
}

function hiddenIn(text: string): Secret[] {
  return secretsIn(text).map(({ kind, start, end }) => {
    const shown = NO_KNOWN_FORM.test(kind) ? 0 : (SHOWN_PREFIX.exec(text.slice(start, end))?.[0].length ?? 0);
    return { kind, start: start + shown, end };
  });
}

function valuesOf(hidden: readonly Secret[], text: string): string[] {
  const values = new Set(hidden.map(({ start, end }) => text.slice(start, end)));
  return [...values].filter((value) => !PLAIN_WORD.test(value)).slice(0, MAX_REPEATED);
}

function stars(text: string): string {
  return text.replace(/\S/g, '*');
}

/** JSON with every string in it masked. `convert` is applied to each part first. */
export function maskedJson(value: unknown, indent?: number, convert?: (part: unknown) => unknown): string {
  const json = JSON.stringify(value, convert && ((_, part: unknown) => convert(part)), indent);
  if (!mayHoldSecret(json)) return json;
  return JSON.stringify(
    JSON.parse(json),
    (_, part: unknown) => (typeof part === 'string' ? masked(part) : part),
    indent,
  );
}

/** Whether masking would change any string in plain data, its maps and sets included. */
export function holdsSecret(value: unknown): boolean {
  const texts = new Set<string>();
  // No recursion, since a call's input may be nested deeper than the stack.
  const parts: object[] = [];
  const add = (part: unknown): void => {
    if (typeof part === 'string') texts.add(part);
    else if (typeof part === 'object' && part !== null) parts.push(part);
  };
  add(value);
  for (let part; (part = parts.pop());) {
    if (part instanceof Map || part instanceof Set || Array.isArray(part)) for (const one of part) add(one);
    else for (const key in part) add((part as Record<string, unknown>)[key]);
  }
  return [...texts].some((text) => masked(text) !== text);
}
