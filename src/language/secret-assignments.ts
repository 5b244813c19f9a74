// Credentials of no known form, which only their name gives away: `DB_PASSWORD=…`, `"apiKey": "…"`, `password: …`.
import type { Secret } from './secret-patterns';
import { hasMixedRun, isPlaceholder, isUnlikeWord } from './secret-values';

const PASSWORD_WORDS =
  'pass(?:word|wd|phrase|wort)|contraseña|senha|mot de passe|пароль|パスワード|비밀번호|密码|密碼';

/** The end of a name that may be a credential's. */
export const NAME_END = new RegExp(
  String.raw`(?:${PASSWORD_WORDS}|pass|pwd|_pw|secret|token|key(?:_base)?)(?![a-z\d_])`,
  'i',
);
/** The name may be in quotation marks or in bold, and so may the colon. */
const NAME_AND_SIGN = new RegExp(
  String.raw`(${NAME_END.source})["'\x60*\] ]{0,4}?(:=|=>|=(?!=)|[:：](?!:)(?:\*\*(?= ))?|\||(?<= )is |は|는|是|为| (?!["']?[\s:=|]|is ))[ \t]{0,40}`,
  'gi',
);
const NAME_START = /(?:(?:api|access|secret|license) )?[\w-]*$/i;
const MAX_NAME_LENGTH = 60;

const PASSWORD_NAME = new RegExp(`(?:${PASSWORD_WORDS})$`, 'i');
/** Not `bypass`, or the shell's `PWD`. */
const SHORT_PASSWORD_NAME =
  /_(?:pass|PASS|pwd?|PWD?)$|[a-z](?:Pass|Pwd)$|^(?:(?:SSH|DB)?PASS|[Pp]wd|--pass)$/;
const KEY_NAME =
  /(?:secret|(?:api|access|secret|private|auth|app|account|master|license|signing|encryption)[-_ ]?key(?:_base)?|(?:api|access|auth|bot|refresh)[-_ ]?token)$/i;
/** A sort key or a design token is no credential, so these need a value that looks random. */
const VAGUE_NAME = /(?:token|(?<!pub(?:lic|lishable)?)_key)$|^pass$/i;
const VARIABLE_NAME = /^[A-Z][A-Z\d_]*$/;

/** After `password:`, a word such as `hashed` or `userPassword` describes the value or names it. */
const DESCRIBES = /(?:ed|ing|ly|able|ion)$/i;
const NAMES_A_CREDENTIAL = /pass|secret|token|key|hash/i;

const QUOTED = /(["'`“])((?:(?!\1)[^\n”]){1,4000})(?:\1|”)/y;
/** It ends at a space, a quotation mark, Chinese or Japanese text, a closing tag or the next `name=`. */
const BARE = /(?:(?![&;,][\w ]{1,30}=|<\/)[^\s"'`\u2000-\uFFFF]){1,4000}…?/y;
const CLOSING_MARKS = /(?:(?<!\.)\.|[,;:)\]}\\|]|(?<!\*)\*\*)+$/;
const LINE_END = /[.`"]{0,2}[ \t]{0,40}(?:[\r\n]|$)/y;

/** Shorter values are more often counts, flags or words than credentials. */
const MIN_LENGTH = { password: 4, key: 8, vague: 12 };
/** Where only the value tells, it needs a run of letters and digits this long. */
const MIN_RUN = { password: 7, key: 12, vague: 12 };

/** No name is looked for inside a longer value, so that hostile text takes linear time. */
const MAX_SEARCHED_LENGTH = 200;

/** What a name says its value is. */
type NameKind = 'password' | 'key' | 'vague';

interface Assignment {
  readonly name: string;
  readonly sign: string;
  readonly value: string;
  /** `shell` is `NAME=value` or `--name=value`, with or without quotation marks. */
  readonly form: 'shell' | 'quoted' | 'bare';
  readonly endsLine: boolean;
}

export function assignedSecretsIn(text: string): Secret[] {
  const found: Secret[] = [];
  let searchedTo = 0;
  for (const { 0: match, 1: nameEnd = '', 2: sign = '', index } of text.matchAll(NAME_AND_SIGN)) {
    if (index < searchedTo) continue;
    const before = text.slice(Math.max(index - MAX_NAME_LENGTH, 0), index);
    const name = (NAME_START.exec(before)?.[0] ?? '') + nameEnd;
    const kind = kindOf(name);
    if (!kind) continue;
    const at = index + match.length;
    const [, quote = '', quoted] = matchAt(QUOTED, text, at) ?? [];
    const value = quoted?.trimEnd() ?? matchAt(BARE, text, at)?.[0].replace(CLOSING_MARKS, '') ?? '';
    const [start, end] = [at + quote.length, at + quote.length + value.length];
    const isShell = match.trimEnd() === `${nameEnd}=` && (quote ? quote !== '`' : match.endsWith('='));
    const form = isShell && /^--|^[A-Z\d_]+$/.test(name) ? 'shell' : /["']/.test(quote) ? 'quoted' : 'bare';
    const endsLine = matchAt(LINE_END, text, end) !== null;
    const isSecret = isCredential(kind, { name, sign, value, form, endsLine }) && !isPlaceholder(value);
    if (isSecret) found.push({ kind: kind === 'password' ? kind : 'key', start, end });
    if (isSecret || (!quote && value.length > MAX_SEARCHED_LENGTH)) searchedTo = end;
  }
  return found;
}

function kindOf(name: string): NameKind | undefined {
  if (PASSWORD_NAME.test(name) || SHORT_PASSWORD_NAME.test(name)) return 'password';
  if (KEY_NAME.test(name) || (VARIABLE_NAME.test(name) && name.endsWith('TOKEN'))) return 'key';
  return VAGUE_NAME.test(name) ? 'vague' : undefined;
}

/** The surer it is that a credential is being given, the less the value itself has to show. */
function isCredential(kind: NameKind, { name, sign, value, form, endsLine }: Assignment): boolean {
  if (value.length < MIN_LENGTH[kind]) return false;
  // In `"password": "Enter your password"` the value is a message.
  if (/\s/.test(value))
    return kind === 'password' && !value.startsWith(' ') && (form === 'shell' || /phrase$/i.test(name));
  // `PASS: name` is a line of a test run.
  if (kind === 'vague' || (name === 'PASS' && sign !== '=')) return hasMixedRun(value, MIN_RUN.vague);
  if (!/^[:：=]/.test(sign)) return hasMixedRun(value, MIN_RUN[kind]);
  if (form === 'shell' || isUnlikeWord(value)) return true;
  if (form === 'quoted') return kind === 'password' || !NAMES_A_CREDENTIAL.test(value);
  const isLoneWord = sign !== '=' && endsLine && /^[A-Za-z-]{6,}$/.test(value);
  const isSureName = VARIABLE_NAME.test(name) || PASSWORD_NAME.test(name);
  return isLoneWord && isSureName && !DESCRIBES.test(value) && !NAMES_A_CREDENTIAL.test(value);
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}
