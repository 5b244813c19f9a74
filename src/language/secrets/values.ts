// Tells a value that may be a credential from a placeholder, a variable or code.

const PLACEHOLDERS = [
  // A variable: $NAME, ${name}, $(command), %NAME%.
  /^(?:\$(?:[{(](?:[A-Za-z]*|[A-Z\d]+|[a-z\d]+)(?![A-Za-z\d])|env:|(?:\d|[A-Za-z_]+|[a-z_]+\d|[A-Z][A-Z\d_]*)(?:$|[/:;&,.$[]|->))|%\w+%|%s\b|%\(\w+\)|#\{)/,
  // A counter in a script: PASS=0;FAIL=0.
  /^\d{1,4}[;,/](?:[A-Z_]+=|\d+$)/,
  // Already hidden, or cut short by its writer.
  /\*{3}|x{5}|X{5}|•|(?<![A-Za-z\d]{8})(?:…|\.{3})|^(.)\1*$/,
  /(?:^|[^a-z])(?:your|example|sample|placeholder|redacted|dummy|fake|change[-_]?(?:me|this|it)|replace[-_]?me)(?![a-z])|^your|[-_]here$/i,
  // The name of a variable, such as DB_PASSWORD or my-api-key.
  /^[A-Z]+(?:_[A-Z]+)+$|^(?:(?:my|the|new|old|db|test|api|access|auth|secret)[-_]?)*(?:pass|passwd|password|pwd|secret|token|key)$/,
  // Where the credential is: a path or an address.
  /^(?:~|\.{1,2}|[A-Z]:)[/\\]|^\/[a-z.][\w.-]*\/|^\.env|^[a-z+]+:\/\/|^arn:|^[\w./-]+\.(?:[jt]sx?|json|ya?ml|toml|md|txt|pem|key|env|py|rs|go|rb|exs?)(?::\d+)?$/,
];

/** Code that fetches a value: a call, an index, a generic type or a member. */
const CODE =
  /^[&*!]?[A-Za-z_](?:[A-Za-z_.:]*|[a-z\d]*_[a-z\d_]*)(?:[([<](?:$|[A-Za-z_:&]+(?:$|[\])>,.(<])|[\])])|!\()|^[A-Za-z_]+(?:(?:\??\.|::|->)[A-Za-z_]+)+!?$|^(?:process\.env|os\.environ|secrets|env)\./;

/** What is said about a credential, its type, and the defaults that every guide to a local database prints. */
const NOT_SECRETS = new Set(
  `true false null none nil undefined empty blank unset optional required mandatory missing unknown default hidden
  secret pass password passphrase string text varchar number boolean bytes plaintext bcrypt scrypt keychain keyring vault
  bitwarden lastpass keepass 1password below above same never always incorrect invalid correct wrong random strong weak
  prompt manual environment elsewhere input value private secure present absent available nullable temporary minimum
  postgres mysql redis root admin guest test user localhost`.split(/\s+/),
);

/** An algorithm, or a length such as `32-byte`. */
const TECHNICAL =
  /^(?:argon2|pbkdf2|sha-?\d|md5|base(?:32|58|64)|aes-?\d|[ehr]s(?:256|384|512)|ed25519|oauth2|uuid|utf-?8|u?int\d|n?(?:var)?(?:char|binary)2?\(|(?:string|text)\(\d)|^(?:min|max|0x[\da-f]{1,8})\b|^\d+[+-]?(?:\d*-?(?:bit|byte|char|digit|hour|day|minute)[a-z]*)$/i;

export function isPlaceholder(value: string): boolean {
  return (
    NOT_SECRETS.has(value.toLowerCase()) ||
    isTemplate(value) ||
    PLACEHOLDERS.some((pattern) => pattern.test(value))
  );
}

/** Words in brackets, such as `<your key>` or `{{ name }}`. Brackets around random characters are no template. */
export function isTemplate(value: string): boolean {
  return /^(?:<.*>|\[.*\]|\$?\{.*\}|\$?\(.*\))$/.test(value) && !/\d[A-Za-z]+\d/.test(value);
}

export function isCode(value: string): boolean {
  return CODE.test(value);
}

/** Whether the value has a digit or a sign among its letters, or is a long number, unlike a word or a name. */
export function isUnlikeWord(value: string): boolean {
  return !TECHNICAL.test(value) && /^\d{6,}$|^(?=.*[A-Za-z]).*(?:\d|.[!#$%&*+=@^~].)/.test(value);
}

/** Whether the value has a run of `length` characters with both letters and digits. */
export function hasMixedRun(value: string, length: number): boolean {
  const runs = TECHNICAL.test(value) ? [] : value.split(/[^A-Za-z\d!#%&*+@^]/);
  return runs.some((run) => run.length >= length && /\d/.test(run) && /[A-Za-z]/.test(run));
}
