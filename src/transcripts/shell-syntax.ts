import { forEachChild, parse, type Redirect, type SyntaxNode, type Word, type WordPart } from 'unbash';

/** One command of a script, as far as can be told without running anything. */
export interface SimpleCommand {
  /** Empty if this represents the output of a whole group or loop. */
  readonly words: string[];
  /** Where its standard output is redirected. */
  output?: { readonly path: string; readonly append: boolean };
  /** Its here-document or here-string. */
  input?: string;
  /** The command reads the previous command's output. */
  readonly piped: boolean;
  /** Its words or input hold a variable or substitution whose value is not known. */
  isInexact?: true;
}

/** No real command that writes memory is this long. Variable expansion has the same limit, since `a=$a$a` doubles. */
const MAX_SCRIPT_LENGTH = 1_000_000;
/** The parser may read the whole script again for each substitution or here-document. This caps the total. */
const MAX_REREAD_LENGTH = 50_000_000;

/** Splits a script into commands, with quotes removed and its own variables filled in. */
export function commandsOf(script: string): SimpleCommand[] {
  if (script.length > MAX_SCRIPT_LENGTH) return [];
  if (script.split(/[$<>][([{]|<</).length * script.length > MAX_REREAD_LENGTH) return [];
  const commands: SimpleCommand[] = [];
  const variables = new Map<string, string>();
  let filled = 0;
  let piped = false;
  let unknowns = 0;

  function expand(part: Word | WordPart): string {
    if (part.type === 'DoubleQuoted' || (part.type === 'Word' && part.parts))
      return (part.parts ?? []).map(expand).join('');
    const value = 'value' in part ? undefined : variables.get(/^\$\{?(\w+)\}?$/.exec(part.text)?.[1] ?? '');
    filled += value?.length ?? 0;
    if (value !== undefined && filled <= MAX_SCRIPT_LENGTH) {
      if (/[$`]/.test(value)) unknowns++;
      return value;
    }
    if (!('value' in part) || (part.type !== 'SingleQuoted' && part.value.includes('\0'))) unknowns++;
    return withBackticks('value' in part ? part.value : part.text);
  }

  function add(node: SyntaxNode): void {
    const command: SimpleCommand = { words: [], piped };
    piped = false;
    forEachChild(node, (child) => {
      const known = unknowns;
      if (child.type === 'Word' && node.type === 'Command') command.words.push(expand(child));
      else if (child.type === 'Assignment' && child.value.type === 'Word' && !child.append)
        variables.set(child.name, expand(child.value));
      else if (child.type === 'HereString' && child.target) command.input = `${expand(child.target)}\n`;
      else if (child.type === 'HereDoc') {
        const { parts, text } = child.body;
        const plain = child.delimiter?.quoted ? text : text.replace(/\\([$`\\])/g, '$1');
        if (!child.delimiter?.quoted && text.includes('\0')) unknowns++;
        command.input = parts?.map(expand).join('') ?? withBackticks(plain);
      } else if (child.type === 'Redirect' && child.target && isOutput(child))
        command.output = { path: expand(child.target), append: child.operator.endsWith('>>') };
      if (unknowns > known && child.type !== 'Redirect') command.isInexact = true;
    });
    if (command.words.length > 0 || command.output || node.type !== 'Command') commands.push(command);
  }

  function visit(node: SyntaxNode): void {
    if (node.type === 'Pipeline' || node.type === 'Command' || node.type === 'Redirected') {
      const stages = node.type === 'Pipeline' ? node.commands : [node];
      // Substitutions go first, so that the stages of a pipeline stay next to each other.
      for (const stage of stages) if (stage.type === 'Command') forEachChild(stage, visit);
      for (const [at, stage] of stages.entries()) {
        piped ||= at > 0;
        if (stage.type !== 'Command') forEachChild(stage, visit);
        add(stage);
      }
    } else if (node.type !== 'DoubleQuoted' && node.type !== 'HereDoc') forEachChild(node, visit);
  }

  try {
    visit(syntaxTree(script));
  } catch {
    // Some kinds of deep nesting overflow the parser's stack. The commands found so far are kept.
  }
  return commands;
}

function isOutput({ operator, descriptor }: Redirect): boolean {
  return /^&?>[>|]?$/.test(operator) && (!descriptor || ('value' in descriptor && descriptor.value === 1));
}

/** PowerShell goes through the Bash parser too. Its backticks are escapes, so the parser gets NUL in their place. */
function syntaxTree(script: string): SyntaxNode {
  const source = script.replaceAll('\r\n', '\n').replace(/\\[^]|`/g, (text) => (text === '`' ? '\0' : text));
  const tree = parse(source);
  if (!tree.errors?.length) return tree;
  // PowerShell has brackets and `&` where Bash allows none. Outside quotes, let each start a new command.
  // The assignment makes an empty command valid, and turns keywords such as `else` into plain words.
  const keptOrBreak = /('[^']*'|"[^"]*"|\\[^]|\$\{\w+\}|#.*|<<[^]*)|(?:[(){}\n]|(?<!\S)& )+/g;
  return parse(source.replace(keptOrBreak, (_, kept?: string) => kept ?? '\n__= '));
}

function withBackticks(text: string): string {
  return text.replaceAll('\0', '`');
}
