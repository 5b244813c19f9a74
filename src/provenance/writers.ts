import { contentOf, linesOnlyIn, sameContent } from '../memory/content';
import type { Layout } from '../memory/layout';
import type { Write } from '../transcripts/sessions';
import { textAfter } from '../transcripts/replay';

/** Two recorded versions of a file. Null means that the file did not exist. */
export interface FileStep {
  readonly file: string;
  readonly layout: Layout;
  readonly before: string | null;
  readonly after: string | null;
}

export interface Explanation {
  readonly call: Write;
  /** The calls explain the whole change. If not, something else changed the file too. */
  readonly isWhole: boolean;
  /** The calls account for some of the new lines, and not just for lines that went. */
  readonly addsLines: boolean;
  /** If they explain only part of the change: the file as they alone would have left it, where that is known. */
  readonly replayed?: string | undefined;
}

/** Which of the calls made since the first version led to the second, if any did. */
export function explain(step: FileStep, calls: readonly Write[]): Explanation | undefined {
  let text: string | null | undefined = step.before;
  let exact: Write | undefined;
  for (const call of calls) {
    text = replayed(text, call, step);
    if (text !== undefined && sameContent(text, step.after, step.layout)) exact = call;
  }
  if (exact)
    return {
      call: exact,
      isWhole: true,
      addsLines: linesOnlyIn(step.after, step.before, step.layout).length > 0,
    };
  const found = step.after === null ? undefined : byLines(step, calls);
  return found && { ...found, replayed: text ?? undefined };
}

function replayed(text: string | null | undefined, call: Write, step: FileStep): string | null | undefined {
  const { operation } = call;
  if (operation.kind === 'remove') return null;
  if (operation.kind === 'move')
    return isSameFile(operation.from, step.file) ? null : (step.after ?? undefined);
  // Prefer the transcript's copy of the earlier text, which has the client's timestamps. A file that was read as
  // empty was being saved.
  const isAsRecorded = call.before !== undefined && (!text || sameContent(text, call.before, step.layout));
  return textAfter(operation, (isAsRecorded ? call.before : (text ?? undefined))?.replaceAll('\r\n', '\n'));
}

function isSameFile(a: string, b: string): boolean {
  return a.normalize('NFC').toLowerCase() === b.normalize('NFC').toLowerCase();
}

/** Where the calls cannot be replayed, or do not give the file, each line that came or went is looked for in them. */
function byLines({ layout, before, after }: FileStep, calls: readonly Write[]): Explanation | undefined {
  const [added, removed] = [
    new Set(linesOnlyIn(after, before, layout)),
    new Set(linesOnlyIn(before, after, layout)),
  ];
  const newLines = added.size;
  let last: Write | undefined;
  for (const call of calls) {
    const { puts, takes } = reachOf(call, layout);
    const count = added.size + removed.size;
    // An edit within a line holds neither the old line nor the new one.
    for (const line of call.operation.kind === 'replace' ? removed : []) {
      const edited = textAfter(call.operation, line)?.trimEnd();
      if (edited !== undefined && added.delete(edited)) removed.delete(line);
    }
    for (const line of added) if (puts(line)) added.delete(line);
    for (const line of removed) if (takes(line)) removed.delete(line);
    if (added.size + removed.size < count) last = call;
  }
  return last && { call: last, isWhole: added.size + removed.size === 0, addsLines: added.size < newLines };
}

type LineTest = (line: string) => boolean;

function reachOf({ operation }: Write, layout: Layout): { puts: LineTest; takes: LineTest } {
  const linesOf = (text: string): LineTest => {
    const lines = new Set(contentOf(text, layout).map((line) => line.trim()));
    return (line) => lines.has(line.trim());
  };
  if (operation.kind === 'remove' || operation.kind === 'move')
    return { puts: () => false, takes: () => false };
  if (operation.kind === 'replace')
    return { puts: linesOf(operation.fragment.after), takes: linesOf(operation.fragment.before) };
  if (operation.kind === 'script')
    return { puts: (line) => operation.text.includes(line.trim()), takes: () => true };
  const puts = linesOf(operation.text);
  return { puts, takes: (line) => operation.kind === 'write' && !puts(line) };
}
