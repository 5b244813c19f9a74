import { posix } from 'node:path';
import { recordedPath } from './recorded-path';
import type { Operation, Replacement } from './sessions';
import { commandsOf, type SimpleCommand } from './shell-syntax';

export interface PathOperation {
  readonly path: string;
  readonly operation: Operation;
}

const INTERPRETER =
  /^(?:python[\d.]*|node|bun|deno|ruby|perl|awk|pwsh|powershell|bash|sh|(?:Add|Set)-Content)$/i;
const WRITES = /write|append|-Content|Out-File|\s-\w*i\b|>|open\([^)]{0,400}["'][wa]\+?["']/i;
const MARKDOWN_PATH = /(?<![^\s'"`(=,])[^\s'"`(=,]{1,400}\.md\b/gi;
const SUBSTITUTION = /\s*(\d+|\$)?s([^\w\s\\])((?:\\.|(?!\2)[^\\])*)\2((?:\\[^]|(?!\2)[^\\])*)\2(\w*)\s*;?/gy;
const ESCAPES: Readonly<Record<string, string>> = { n: '\n', t: '\t', r: '\r' };

/** What a successful shell command did to files, as far as the command's own text shows. */
export function shellWrites(script: string, startDir: string, home: string): PathOperation[] {
  const operations: PathOperation[] = [];
  let cwd = startDir;
  let printed: string | undefined;
  let isInexact: true | undefined;
  const absolute = (path: string): string => recordedPath(path, cwd, home);
  const add = (paths: readonly string[], operation: Operation): void => {
    for (const path of paths) operations.push({ path: absolute(path), operation });
  };
  for (const command of commandsOf(script)) {
    const [name = '', ...args] = command.words;
    const operands = args.filter((word) => word !== '' && !word.startsWith('-'));
    const input = command.input ?? (command.piped ? printed : undefined);
    printed = outputOf(name, args, input);
    isInexact = command.isInexact ?? (command.piped ? isInexact : undefined);
    if (command.output && printed !== undefined) {
      add([command.output.path], {
        kind: command.output.append ? 'append' : 'write',
        text: printed,
        isInexact,
      });
    } else if (command.output && name === '') {
      add([command.output.path], { kind: 'script', text: unescape(script) });
    }
    if (name === 'cd') cwd = absolute(operands[0] ?? '~');
    else if (name === 'rm') add(operands, { kind: 'remove' });
    else if (name === 'tee' && input !== undefined) {
      add(operands, {
        kind: args.includes('-a') || args.includes('--append') ? 'append' : 'write',
        text: input,
        isInexact,
      });
    } else if (name === 'mv') {
      const target = operands.at(-1) ?? '';
      for (const from of operands.slice(0, -1)) {
        const to = posix.extname(target) ? target : posix.join(target, posix.basename(from));
        add([to], { kind: 'move', from: absolute(from) });
      }
    } else if (name === 'sed' && args.some((word) => /^-[Enr]*i|^--in-place/.test(word))) {
      const files = operands.filter((word) => /\.md$/i.test(word));
      const program = operands.filter((word) => !files.includes(word)).join('\n');
      add(
        files,
        sedOperation(
          program,
          args.some((word) => /^-i?[Er]/.test(word)),
        ),
      );
    } else if (INTERPRETER.test(name)) {
      const text = sourceText(command);
      if (WRITES.test(text)) add([...new Set(text.match(MARKDOWN_PATH))], { kind: 'script', text });
    }
  }
  return operations;
}

/** Resolves backslash escapes as `printf` and `echo -e` do. */
function unescape(text: string): string {
  return text.replace(/\\([ntr\\'"])/g, (_, letter: string) => ESCAPES[letter] ?? letter);
}

function sourceText({ words, input }: SimpleCommand): string {
  return unescape(`${words.join(' ')}\n${input ?? ''}`);
}

function outputOf(name: string, args: readonly string[], input: string | undefined): string | undefined {
  if (name === 'tee' || (name === 'cat' && args.every((word) => word === '-'))) return input;
  if (name === 'echo') {
    const flags = /^-[neE]+$/.test(args[0] ?? '') ? (args[0] ?? '') : '';
    const text = args.slice(flags ? 1 : 0).join(' ');
    return (flags.includes('e') ? unescape(text) : text) + (flags.includes('n') ? '' : '\n');
  }
  if (name !== 'printf') return undefined;
  const [format = '', ...values] = args.slice(args[0] === '--' ? 1 : 0);
  let text = '';
  do text += unescape(format).replace(/%[%sbd]/g, (verb) => (verb === '%%' ? '%' : (values.shift() ?? '')));
  while (values.length > 0 && /%[sbd]/.test(format.replaceAll('%%', '')));
  return text;
}

/** Plain substitutions are replayed. For any other program, only the text that it adds is known. */
function sedOperation(program: string, extended: boolean): Operation {
  const substitutions = [...program.matchAll(SUBSTITUTION)];
  if (substitutions.length === 0) {
    const added = /(?:^|[/$\d])\s*[aic](?:\\\n?|\s)([^]*)/.exec(program)?.[1] ?? '';
    return { kind: 'script', text: unescape(added) };
  }
  const replacements = substitutions.flatMap(
    ([, address, , pattern = '', to = '', flags = '']): Replacement[] => {
      const from = sedPattern(pattern, extended);
      const literal = to.replace(/\\([^])|[&$]/g, (whole, escaped: string | undefined) => {
        if (escaped === undefined) return whole === '&' ? '$&' : '$$';
        return escaped === 'n' ? '\n' : escaped.replace('$', '$$$$');
      });
      const line = address === '$' ? 'last' : address === undefined ? undefined : Number(address);
      return from ? [{ from, to: literal, all: flags.includes('g'), line }] : [];
    },
  );
  const after = substitutions.map(([, , , , to = '']) => unescape(to).replace(/\\(.)/g, '$1')).join('\n');
  return { kind: 'replace', replacements, fragment: { before: '', after } };
}

/** Accepts only literal text, anchors and one `.*`. An arbitrary pattern from a transcript could be very slow. */
function sedPattern(pattern: string, extended: boolean): RegExp | undefined {
  const parts = pattern.match(/\.\*|\\[^]|[^]/g) ?? [];
  const special = extended ? /^(?:[*[+?(){|]|\\\w)$/ : /^(?:[*[]|\\[\w(){|+?])$/;
  const wildcards = parts.filter((part) => part === '.*').length;
  if (parts.length === 0 || wildcards > 1 || parts.some((part) => special.test(part))) return undefined;
  const source = parts.map((part, at) => {
    if (part === '.*') return at === 0 ? '^.*' : part;
    const isSyntax = part === '.' || (part === '^' && at === 0) || (part === '$' && at === parts.length - 1);
    return isSyntax ? part : part.slice(-1).replace(/[^\w\s]/, '\\$&');
  });
  return new RegExp(source.join(''));
}
