// Credentials that secretlint has no rule for, or finds only at one exact length.
import { isCode, isPlaceholder } from './values';

export interface Secret {
  /** Who issued it or what it opens, as secretlint names its rules: `github`, `privatekey`. */
  readonly kind: string;
  /** Offsets of the credential alone: in an address, the password. */
  readonly start: number;
  readonly end: number;
}

/** Where a pattern has a group, only the group is the credential. */
const PATTERNS: readonly (readonly [kind: string, pattern: RegExp])[] = [
  ['stripe', /\b(?:[rs]k_(?:live|test)|whsec)_[A-Za-z\d]{16,}/dg],
  ['google', /\b(?:AIza|GOCSPX-|ya29\.)[\w-]{24,}(?:\.[\w-]{20,})*/dg],
  ['huggingface', /\bhf_[A-Za-z\d]{30,}/dg],
  ['jwt', /(?<![\w-])eyJ[\w-]{10,}\.eyJ[\w-]{6,}(?:\.[\w-]+)?/dg],
  ['telegram', /(?<!\d)\d{8,12}:AA[\w-]{30,}/dg],
  ['discord', /discord(?:app)?\.com\/api\/webhooks\/\d+\/([\w-]{30,})/dg],
  // Many services begin their keys with `sk-`. A name such as `sk-learn-pipeline` has no long run with a digit.
  ['token', /(?<![\w-])(?:sk|xai|pplx|pypi|tvly)-(?=[\w-]{0,80}?\d[A-Za-z\d]{9})[\w-]{20,}/dg],
  ['token', /\b(?:r8|sbp|sb_secret|do[por]_v1|gh[pousr])_(?=[a-z_]{0,80}[A-Z\d])[\w-]{20,}/dg],
  ['token', /\b(?:Bearer (?=[\w.+/-]{0,80}\d)|Authorization: (?:Basic|Token) )([\w.~+/-]{15,}[\w=]=?)/dg],
  ['basicauth', /:\/\/[^\s:/@]{0,256}:([^\s/"'`]{4,256})@[\w[]/dg],
  ['password', /\bsshpass -p ?["']?([^\s"'`]{4,})/dg],
  // After `-p`, Docker takes a port, and `find` has options that begin so.
  [
    'password',
    /\b(?:mysql|mariadb)[\w-]{0,10} (?:[^\n|;&`]{0,200}? )??-p(?![\d:]+\s|(?:rint0?|ath|erm|rune)\b)["']?([^\s"'`]{4,})/dg,
  ],
  [
    'password',
    /\b(?:redis-cli(?: [^\s|;&`]{1,80}){0,8}? -a|(?:docker login|mongo(?:sh|dump|restore))(?: [^\s|;&`]{1,80}){0,8}? -p) ["']?([^\s"'`]{4,})/dg,
  ],
  ['password', /\bcurl\b[^\n]{0,200}? (?:-u|--user) ["']?[^\s:]{1,256}:([^\s"'`]{4,})/dg],
];

/** A quick filter: every match of the patterns above contains one of these. */
export const PATTERN_SIGN =
  /_(?<=(?:k_live|k_test|whsec|hf|r8|sbp|sb_secret|_v1|gh[pousr])_)|-(?<=(?:sk|xai|pplx|pypi|tvly|GOCSPX)-)|AIza|ya29\.|\.eyJ|:AA|\/webhooks\/|Bearer |Authorization: |:\/\/[^\s:/@]{0,256}:[^\s/]{1,256}@|sshpass|mysql|mariadb|redis-cli|docker login|mongo[sdr]| -(?:u|-user) /;

export function patternSecretsIn(text: string): Secret[] {
  if (!PATTERN_SIGN.test(text)) return [];
  return PATTERNS.flatMap(([kind, pattern]) =>
    [...text.matchAll(pattern)].flatMap(({ indices }) => {
      const [start, end] = indices?.at(-1) ?? [0, 0];
      const value = text.slice(start, end);
      return isPlaceholder(value) || isCode(value) || /^[<[{][A-Za-z_{-]*$/.test(value)
        ? []
        : { kind, start, end };
    }),
  );
}
