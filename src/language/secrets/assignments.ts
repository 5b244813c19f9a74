// Credentials of no known form, which only their name gives away: `DB_PASSWORD=…`, `"apiKey": "…"`, `password: …`.
import type { Secret } from './patterns';
import { hasMixedRun, isCode, isPlaceholder, isTemplate, isUnlikeWord } from './values';

const PASSWORD_WORDS =
  'pass(?:word|wd|phrase|wort)|contraseña|senha|mot de passe|пароль|パスワード|비밀번호|密码|密碼';
const NAME_WORDS = `${PASSWORD_WORDS}|pass|pwd|_pw|secret|token|key(?:_base)?`;

/** Which of several credentials it is, as in `DB_PASSWORD_PROD` and `PASSWORD2`. */
const VARIANT = String.raw`(?:[_-]?(?:prod(?:uction)?|live|stag(?:e|ing)|dev|test|qa|ci|local|old|new|admin|root|v?\d{1,3}(?!\d))){0,3}`;

/** The end of a name that may be a credential's. The groups are the keyword and any unknown suffix. */
export const NAME_END = new RegExp(
  String.raw`(${NAME_WORDS})${VARIANT}((?:_(?!(?:${NAME_WORDS})(?![a-z]))[a-z\d]{1,20}){0,3})(?![a-z\d_])`,
  'i',
);
const NAME_ENDS = new RegExp(NAME_END, 'gi');
/** With such a suffix, the value is a fact about the credential. */
const FACT_SUFFIX =
  /_(?:id|name|file|path|dir|ur[il]|arn|ref|hash|sha\d*|digest|fingerprint|address|prefix|type|version|alg[a-z]*|required|reset|regex|pattern|pub[a-z]*)(?:_|$)/i;

const IS = String.raw`(?:is|was|ist|est|es)(?: now)?`;
/** What may join a name to its value. A name may be in quotation marks or in bold, and so may a colon. */
const JOINTS = [
  // A sign or a space. The group is a sign that is sure to assign.
  /["'`*\] ]{0,4}?(?:(:=|=>|=(?!=)|[:：](?!:)(?:\*\*(?= ))?|>(?=[^<\s]{1,200}<\/))|\||は|는|是|为| to | (?!["']?[\s:=|]))[ \t]{0,40}/y,
  // A few words: `password for staging is`, `Password (admin):`, `set the password to`.
  new RegExp(
    String.raw`["'\x60*]{0,2}(?: \([^()\n]{1,40}\)| (?:for|of|on|to|at|in|für|de)(?: [\w.@\x60'-]{1,40}){1,4}?)?\*{0,2}(?: ${IS}:? | to | ?[:=](?![:=])\*{0,2} ?)`,
    'iy',
  ),
  // A field beside the name, in XML or YAML.
  /[ "',]{0,3}\s{1,40}"?value ?"?[:=] {0,2}/y,
  // The value is alone on the next line, or in a code block.
  /\*{0,2}:\*{0,2}\s{1,40}(?:```\w{0,20}\s{1,40})?(?=\S{1,200}[ \r]{0,4}(?:\n|"?$))/y,
];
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
/** `Summer.Rain` has the form of code too. In a shell or a string, it takes one of these to be code. */
const FETCHES = /pass|secret|token|key|env|config|settings|^[a-z_.]+\(/i;
/** Outside a shell, a value ends before its template or object does: `{{ name }}`, `[required, min]`. */
const OPEN_TEMPLATE = /^[<[{(]/;

const QUOTED = /(["'`“])((?:(?!\1)[^\n”]){1,4000})(?:\1|”)/y;
/** An unquoted value ends at a space, a quotation mark, Chinese or Japanese text, a closing tag or the next `name=`. */
const BARE = /(?:(?![&;,][\w ]{1,30}=|<\/)[^\s"'`\u2000-\uFFFF]){1,4000}…?/y;
/** In a shell, signs and brackets are part of the value. A quotation mark ends it only at the end of a word. */
const SHELL_WORD = /(?:(?!<\/|["'`](?![A-Za-z\d])|(?<=[([])["'])[^\s\u2000-\uFFFF]){1,4000}…?/y;
/** Only a template may hold spaces without quotation marks: `<your key>`, `$(pass show db)`. */
const BRACKETED =
  /(?:<[^<>\n]{1,200}>|\[[^[\]\n]{1,200}\]|\$?\{[^}\n]{1,200}\}+|\$?\([^)\n]{1,200}\)+)(?![A-Za-z\d])/y;
const CLOSING_MARKS = /(?:(?<!\.)\.|[,;:)\]}\\|]|(?<!\*)\*\*)+$/;
const TABLE = /\|(?<=^"? {0,8}\|).*\r?\n {0,8}\|[ :]{0,2}-.*(?:\r?\n {0,8}\|.*)+/gm;
const LINE_END = /[.`"]{0,2}[ \t]{0,40}(?:[\r\n]|$)/y;

/** Shorter values are more often counts, flags or words than credentials. */
const MIN_LENGTH = { password: 4, key: 8, vague: 12 };
/** Where the name and sign are not enough, the value needs a run of letters and digits this long. */
const MIN_RUN = { password: 6, key: 12, vague: 12 };

/** No name is looked for inside a longer value, so that hostile text takes linear time. */
const MAX_SEARCHED_LENGTH = 200;

/** What a name says its value is. */
type NameKind = 'password' | 'key' | 'vague';

interface Assignment {
  readonly name: string;
  /** Empty if only words or a space join the name to the value. The value must then look random. */
  readonly sign: string;
  readonly value: string;
  /** `shell` is `NAME=value` or `--name=value`, with or without quotation marks. */
  readonly form: 'shell' | 'quoted' | 'bare';
  readonly endsLine: boolean;
}

export function assignedSecretsIn(text: string): Secret[] {
  const found: Secret[] = [];
  let searchedTo = 0;
  for (const { 0: nameEnd, 1: word = '', 2: suffix = '', index } of text.matchAll(NAME_ENDS)) {
    if (index < searchedTo || FACT_SUFFIX.test(suffix)) continue;
    const before = text.slice(Math.max(index - MAX_NAME_LENGTH, 0), index);
    const name = (NAME_START.exec(before)?.[0] ?? '') + word;
    const kind = kindOf(name);
    if (!kind) continue;
    // In an address or a connection string, `&` and `;` start the next field.
    const isVariable =
      /^--|^[A-Z\d_]+$/.test(name) && !/[?&;]/.test(text[index + word.length - name.length - 1] ?? '');
    for (const pattern of JOINTS) {
      const [joint, sign = ''] = matchAt(pattern, text, index + nameEnd.length) ?? [];
      if (joint === undefined) continue;
      const { start, value, form } = valueAt(text, index + nameEnd.length + joint.length, joint, isVariable);
      const end = start + value.length;
      const endsLine = matchAt(LINE_END, text, end) !== null;
      const isSecret = isCredential(kind, { name, sign: suffix ? '' : sign, value, form, endsLine });
      if (isSecret) found.push({ kind: kind === 'password' ? kind : 'key', start, end });
      if (isSecret || (value.length > MAX_SEARCHED_LENGTH && !/\s/.test(value))) searchedTo = end;
      if (isSecret) break;
    }
  }
  return [...found, ...tableSecretsIn(text)];
}

function valueAt(
  text: string,
  at: number,
  joint: string,
  isVariable: boolean,
): Pick<Assignment, 'value' | 'form'> & { start: number } {
  const [, quote, quoted = ''] = matchAt(QUOTED, text, at) ?? [];
  if (quote) {
    const form = quote === '`' ? 'bare' : isVariable && joint.trimEnd() === '=' ? 'shell' : 'quoted';
    return { start: at + 1, value: quoted.trimEnd(), form };
  }
  const isShell = isVariable && joint === '=';
  const bracketed = isShell ? matchAt(BRACKETED, text, at)?.[0] : undefined;
  const word = matchAt(isShell ? SHELL_WORD : BARE, text, at)?.[0].replace(CLOSING_MARKS, '') ?? '';
  const value = bracketed && isTemplate(bracketed) ? '' : word;
  return { start: at, value, form: isShell ? 'shell' : joint === '>' ? 'quoted' : 'bare' };
}

/** The cells of a Markdown table whose column is headed by a credential's name. */
export function tableSecretsIn(text: string): Secret[] {
  const found: Secret[] = [];
  for (const { 0: table, index } of text.matchAll(TABLE)) {
    const kinds = table
      .slice(0, table.indexOf('\n'))
      .split('|')
      .map((head) => kindOf(head.slice(0, MAX_NAME_LENGTH).replace(/[*`]/g, '').trim()));
    let column = 0;
    for (const { 0: cell, index: at } of table.matchAll(/[|\n]|[^|\n]+/g)) {
      if (cell === '|' || cell === '\n') column = cell === '|' ? column + 1 : 0;
      const kind = kinds[column];
      const value = (kind && /^ *`?([^\s`]+)`? *$/.exec(cell)?.[1]) ?? '';
      if (!kind || !isCredential(kind, { name: '', sign: '', value, form: 'bare', endsLine: false }))
        continue;
      const start = index + at + cell.indexOf(value);
      found.push({ kind: kind === 'password' ? kind : 'key', start, end: start + value.length });
    }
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
  if (value.length < MIN_LENGTH[kind] || isPlaceholder(value)) return false;
  if (form !== 'shell' && OPEN_TEMPLATE.test(value) && !hasMixedRun(value, MIN_RUN.key)) return false;
  if (isCode(value) && (form === 'bare' || FETCHES.test(value))) return false;
  // In `"password": "Enter your password"` the value is a message.
  if (/\s/.test(value))
    return kind === 'password' && !value.startsWith(' ') && (form === 'shell' || /phrase$/i.test(name));
  // `PASS: name` is a line of a test run.
  if (kind === 'vague' || (name === 'PASS' && sign !== '=')) return hasMixedRun(value, MIN_RUN.vague);
  if (!sign) return hasMixedRun(value, MIN_RUN[kind]);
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
