// Reads which threads each statement cites, and which projects it is for.
import type { MemoryDocument } from '../../memory/document';
import { entriesOf } from '../../memory/entries';
import { withoutCitations } from '../../memory/layout';
import { parseMemory, type ParsedDocument, type ParsedStatement } from '../../memory/statements';
import type { FileLine } from '../notes';
import type { ScopedStatement } from '../same-words';
import { AD_HOC_NOTES, HANDBOOK, LAYOUT, RAW_EXTRACTS, SUMMARY, THREAD_SUMMARIES } from './layout';
import { THREAD_ID } from './paths';

export interface CitedThread {
  readonly id: string;
  readonly cwd: string | undefined;
  /** When the thread last changed before it was extracted; 0 if unknown. */
  readonly updated: number;
}

interface Citations {
  /** The threads that it cites. */
  readonly threads: readonly CitedThread[];
  /** The threads of its task group, which it may come from without citing them. */
  readonly nearby: readonly CitedThread[];
  /** The folders that Codex applies it to. Empty if it is for every project. */
  readonly projects: readonly string[];
}

export interface CitedStatement extends ScopedStatement, Citations {
  /** Its lines, as they are in the file. */
  readonly source: string;
  readonly endLine: number;
  /** Without its citations. */
  readonly text: string;
  /** It says that it comes from an ad-hoc note. */
  readonly citesNote: boolean;
}

const NO_CITATIONS: Citations = { threads: [], nearby: [], projects: [] };

export function isExtract({ file }: Pick<FileLine, 'file'>): boolean {
  return file === RAW_EXTRACTS || file.startsWith(THREAD_SUMMARIES);
}

export function isAdHocNote({ file }: Pick<FileLine, 'file'>): boolean {
  return file.startsWith(AD_HOC_NOTES);
}

export function citedStatementsOf(documents: readonly MemoryDocument[]): CitedStatement[] {
  const byFile = new Map(
    documents.flatMap(({ file, text }) =>
      file.startsWith(THREAD_SUMMARIES)
        ? [[file, threadIn(parseMemory(text).lines.join('\n'))] as const]
        : [],
    ),
  );
  /** The thread that a line names. The summary's own header is written by code, so it wins over what the model copied. */
  const threadNamedIn = (line: string): CitedThread | [] =>
    byFile.get(/rollout_summaries\/\S+?\.md/.exec(line)?.[0] ?? '') ?? threadIn(line) ?? [];

  return documents.flatMap((document) => {
    const { file } = document;
    const parsed = parseMemory(document.text);
    const citationsOf: (statement: ParsedStatement) => Citations =
      file === HANDBOOK
        ? inTaskGroups(parsed, threadNamedIn)
        : file === RAW_EXTRACTS
          ? inRawExtracts(parsed)
          : file === SUMMARY
            ? inSummary(parsed, threadNamedIn)
            : () => extractOf(byFile.get(file));
    return entriesOf([document], LAYOUT)
      .flatMap((entry) => entry.statements.map((statement) => ({ entry, statement })))
      .map(({ entry, statement }) => {
        const citations = citationsOf(statement);
        const { line, endLine, text } = statement;
        const source = parsed.lines.slice(line - 1, endLine).join('\n');
        const citesNote = text.includes('[ad-hoc note]');
        return {
          file,
          line,
          endLine,
          source,
          text: withoutCitations(text, LAYOUT),
          citesNote,
          entry,
          statement,
          // Each thread's extract was written by itself.
          part: file === RAW_EXTRACTS ? (citations.threads[0] ?? file) : file,
          ...citations,
        };
      });
  });
}

/** Reads fields in either form: `cwd: /app` on a line of its own, or `cwd=/app,` within a line. */
function threadIn(text: string): CitedThread | undefined {
  const field = (name: string): string | undefined => {
    const found = new RegExp(String.raw`^${name}: *(.+)|\b${name}=([^,;)\n]+)`, 'm').exec(text);
    return (found?.[1] ?? found?.[2])?.replaceAll('`', '').trim();
  };
  const id = THREAD_ID.exec(`${field('thread_id') ?? ''} ${field('rollout_path') ?? ''}`)?.[0];
  return id === undefined
    ? undefined
    : { id, cwd: field('cwd'), updated: Date.parse(field('updated_at') ?? '') || 0 };
}

function extractOf(thread: CitedThread | undefined): Citations {
  return thread ? { threads: [thread], nearby: [], projects: foldersIn(thread.cwd) } : NO_CITATIONS;
}

/** Splits a file at the headings that match, and gives the part that a statement is in. */
function partFinder<T>(
  { headings, lines }: ParsedDocument,
  starts: (heading: ParsedDocument['headings'][number]) => boolean,
  read: (lines: readonly string[]) => T,
): (statement: ParsedStatement) => T | undefined {
  const firsts = headings.filter(starts).map(({ line }) => line);
  const parts = firsts.map((line, at) => read(lines.slice(line - 1, (firsts[at + 1] ?? Infinity) - 1)));
  return ({ line }) => parts[firsts.findLastIndex((first) => first <= line)];
}

function inRawExtracts(parsed: ParsedDocument): (statement: ParsedStatement) => Citations {
  const partOf = partFinder(
    parsed,
    ({ text }) => text.startsWith('Thread `'),
    ([heading = '', ...rest]) => extractOf(threadIn([`thread_id: ${heading}`, ...rest].join('\n'))),
  );
  return (statement) => partOf(statement) ?? NO_CITATIONS;
}

type ThreadReader = (line: string) => CitedThread | [];

/** A bullet ends in `[Task N]`, which is numbered within its group. */
function inTaskGroups(
  parsed: ParsedDocument,
  threadNamedIn: ThreadReader,
): (statement: ParsedStatement) => Citations {
  const groupOf = partFinder(
    parsed,
    ({ level }) => level === 1,
    (lines) => {
      const tasks = new Map<number, CitedThread[]>();
      let task: CitedThread[] = [];
      for (const line of lines) {
        const number = /^## Task (\d+)/.exec(line)?.[1];
        if (number) tasks.set(Number(number), (task = []));
        else if (/rollout_summaries\/|thread_id=/.test(line)) task.push(...[threadNamedIn(line)].flat());
      }
      const nearby = [...tasks.values()].flat();
      const named = foldersIn(/^applies_to: *cwd=([^;\n]*)/m.exec(lines.join('\n'))?.[1]);
      const projects = named.length > 0 ? [...named, ...nearby.flatMap(({ cwd }) => foldersIn(cwd))] : [];
      return { tasks, nearby, projects };
    },
  );
  return (statement) => {
    const group = groupOf(statement);
    if (!group) return NO_CITATIONS;
    const threads = taskNumbersIn(statement.text).flatMap((number) => group.tasks.get(number) ?? []);
    return { threads, nearby: group.nearby, projects: group.projects };
  };
}

/** As in `[Task 1][Task 3]`, `[Tasks 1, 3]` and `[Task 1-3]`. */
function taskNumbersIn(text: string): number[] {
  const cited = (text.match(/\[Tasks? \d[^\]]{0,40}\]/g) ?? []).join(' ');
  return [...cited.matchAll(/(\d{1,3})(?: ?[–-] ?(\d{1,3}))?/g)].flatMap(([, from, to = from]) =>
    Array.from({ length: Number(to) - Number(from) + 1 }, (_, at) => Number(from) + at),
  );
}

/** Its tips cite nothing. Its list of topics is under a heading for each project. */
function inSummary(
  parsed: ParsedDocument,
  threadNamedIn: ThreadReader,
): (statement: ParsedStatement) => Citations {
  const projectsOf = partFinder(
    parsed,
    ({ level }) => level <= 3,
    ([heading = '']) => foldersIn(heading.replace(/^#+/, '')),
  );
  return (statement) => ({
    threads: [threadNamedIn(statement.text)].flat(),
    nearby: [],
    projects: projectsOf(statement) ?? [],
  });
}

/** The absolute paths in a field that the model may have written, such as `/shop and /shop-*`. */
function foldersIn(field = ''): string[] {
  return field
    .split(/,| and | or /)
    .map((part) => part.replace(/`|^\s*\\\\\?\\|\s\(.*|[/\\-]?\*.*/g, '').trim())
    .filter((part) => /^(?:~|[a-z]:)?[/\\]/i.test(part));
}
