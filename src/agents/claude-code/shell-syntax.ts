/** One command of a script, as far as can be told without running anything. */
export interface SimpleCommand {
  readonly words: string[];
  /** Where its standard output is redirected. */
  output?: { readonly path: string; readonly append: boolean };
  /** Its here-document or here-string. */
  input?: string;
  /** It reads what the command before it prints. */
  readonly piped: boolean;
}

const TOKEN =
  /(?<space>[ \t\r]+|\\\n|#[^\n]*)|(?<operator>&&|\|\||<<<|<<-?|[12&]?>>?(?:&\d)?|[<|;&()\n])|(?<word>(?:\$'(?:[^'\\]|\\[^])*'|'[^']*'|"(?:[^"\\]|\\[^])*"|\\[^]|[^\s'"\\<>|;&()])+)/y;
const PART = /\$'((?:[^'\\]|\\[^])*)'|'([^']*)'|"((?:[^"\\]|\\[^])*)"|\\([^])|\$\{?(\w+)\}?/g;
const ESCAPES: Readonly<Record<string, string>> = { n: '\n', t: '\t', r: '\r' };
/** No command that writes a note is this long, and matching a longer word could overflow the stack. */
const MAX_SCRIPT_LENGTH = 1_000_000;

/** Resolves backslash escapes as `printf` and `echo -e` do. */
export function unescape(text: string): string {
  return text.replace(/\\([ntr\\'"])/g, (_, letter: string) => ESCAPES[letter] ?? letter);
}

/** Splits a script into commands, with quotes removed and its own variables filled in. */
export function commandsOf(script: string): SimpleCommand[] {
  if (script.length > MAX_SCRIPT_LENGTH) return [];
  const variables = new Variables();
  let command: SimpleCommand = { words: [], piped: false };
  const commands = [command];
  let hereDocuments: { command: SimpleCommand; delimiter: string; literal: boolean }[] = [];
  let redirect: string | undefined;
  const token = new RegExp(TOKEN);
  for (let match; (match = token.exec(script));) {
    const { operator, word } = match.groups ?? {};
    if (word !== undefined) {
      const value = expandWord(word, variables);
      const name = /^(\w+)=/.exec(word)?.[1];
      if (redirect === '<<<') command.input = `${value}\n`;
      else if (redirect?.startsWith('<<'))
        hereDocuments.push({ command, delimiter: value, literal: value !== word });
      else if (/^[1&]?>/.test(redirect ?? ''))
        command.output = { path: value, append: /^.?>>/.test(redirect ?? '') };
      else if (name && ['', 'export'].includes(command.words.join()))
        variables.set(name, value.slice(name.length + 1));
      else if (!redirect) command.words.push(value);
      redirect = undefined;
    } else if (operator !== undefined && /[<>]/.test(operator)) {
      redirect = /&\d$/.test(operator) ? undefined : operator;
    } else if (operator !== undefined) {
      if (operator === '\n') {
        for (const here of hereDocuments) {
          const { body, end } = hereDocument(script, token.lastIndex, here.delimiter);
          here.command.input = here.literal ? body : expandQuoted(body, variables);
          token.lastIndex = end;
        }
        hereDocuments = [];
      }
      commands.push((command = { words: [], piped: operator === '|' }));
    }
  }
  return commands.filter(({ words, output }) => words.length > 0 || output);
}

/** Stops filling in past the longest script, since `a=$a$a` would otherwise grow without end. */
class Variables extends Map<string, string> {
  #filled = 0;

  override get(name: string): string | undefined {
    const value = super.get(name);
    this.#filled += value?.length ?? 0;
    return this.#filled <= MAX_SCRIPT_LENGTH ? value : undefined;
  }
}

function hereDocument(script: string, start: number, delimiter: string): { body: string; end: number } {
  for (let at = start; at < script.length;) {
    const end = script.indexOf('\n', at) + 1 || script.length;
    if (script.slice(at, end).trim() === delimiter) return { body: script.slice(start, at), end };
    at = end;
  }
  return { body: script.slice(start), end: script.length };
}

type Group = string | undefined;

function expandWord(word: string, variables: Variables): string {
  return word.replace(
    PART,
    (whole, ansi: Group, single: Group, double: Group, escaped: Group, name: Group) => {
      if (ansi !== undefined) return unescape(ansi);
      if (double !== undefined) return expandQuoted(double, variables);
      return single ?? escaped ?? variables.get(name ?? '') ?? whole;
    },
  );
}

function expandQuoted(text: string, variables: Variables): string {
  return text.replace(
    /\\([$`"\\])|\$\{?(\w+)\}?/g,
    (whole, escaped: Group, name: Group) => escaped ?? variables.get(name ?? '') ?? whole,
  );
}
