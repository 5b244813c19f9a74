import { readdirSync, type Dirent } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { string } from '../../transcripts/json';
import { blocksFrom, linesFrom } from '../../transcripts/lines';
import { readLine, type TranscriptFile } from './records';

const ENDING = '.jsonl';
/** A workflow saves its subagents' results here, beside their transcripts. */
const WORKFLOW_JOURNAL = 'journal.jsonl';
const SIDE_FILE = /[/\\]([\w-]+)[/\\]+tool-results[/\\]+([\w-]+\.\w+)(?=\n|\\n)/g;
/** The client nests subagents' transcripts two folders deep. */
const MAX_SUBAGENT_FOLDERS = 3;

/** The transcripts in some project folders, and those of the named sessions in any other. */
export function transcriptsIn(
  folders: readonly string[],
  projectsDir: string,
  sessionIds: readonly string[],
): string[] {
  const paths = new Set<string>();
  const missing = new Set(sessionIds);
  const add = (folder: string, name: string): void => {
    paths.add(folder + sep + name);
    missing.delete(name.slice(0, -ENDING.length));
  };
  const addSubagents = (folder: string, depth = 0): void => {
    for (const entry of entriesIn(folder)) {
      if (isTranscript(entry)) add(folder, entry.name);
      // Symbolic links to folders are not followed here, as they could form a cycle.
      else if (entry.isDirectory() && depth < MAX_SUBAGENT_FOLDERS)
        addSubagents(folder + sep + entry.name, depth + 1);
    }
  };
  for (const folder of folders) {
    for (const entry of entriesIn(folder)) {
      if (isTranscript(entry)) add(folder, entry.name);
      else if (!entry.isFile()) addSubagents(`${folder}${sep}${entry.name}${sep}subagents`);
    }
  }
  const wanted = new Set([...missing].map((id) => id + ENDING));
  for (const project of wanted.size > 0 ? entriesIn(projectsDir) : []) {
    const folder = join(projectsDir, project.name);
    for (const { name } of entriesIn(folder).filter(
      (entry) => wanted.has(entry.name) && isTranscript(entry),
    )) {
      add(folder, name);
      addSubagents(join(folder, basename(name, ENDING), 'subagents'));
    }
  }
  return [...paths].sort();
}

function entriesIn(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !name.startsWith('.'));
  } catch {
    return [];
  }
}

function isTranscript(entry: Dirent): boolean {
  return entry.name.endsWith(ENDING) && entry.name !== WORKFLOW_JOURNAL && !entry.isDirectory();
}

/** For a transcript under `subagents/`, its session's main transcript. Otherwise the path itself. */
export function ownerOf(path: string): string {
  const parent = /^(.*)[/\\]subagents[/\\]/.exec(path)?.[1];
  return parent === undefined ? path : parent + ENDING;
}

/**
 * The path of the session's main transcript. Older clients put subagents next to it, and name the session in
 * their records.
 */
export function sessionOf(path: string): string {
  const owner = ownerOf(path);
  if (owner !== path || !basename(path).startsWith('agent-')) return owner;
  try {
    const [first] = linesFrom(path);
    const id = first && string(readLine(first).record?.sessionId);
    return id !== undefined && /^[\w-]+$/.test(id) ? join(dirname(path), `${id}.jsonl`) : path;
  } catch {
    return path;
  }
}

/** A side file contains an output too large for the transcript. Only its name is taken from `text`, which may be JSON. */
export function sideFilesNamedIn(text: string, { session }: TranscriptFile): string[] {
  return [...text.matchAll(SIDE_FILE)].map(([, folder = '', name = '']) =>
    join(dirname(session), folder, 'tool-results', name),
  );
}

/** Entering a worktree moves a session's transcript to another folder, and may leave its subagents behind. */
export function parentFinder(paths: readonly string[]): (session: string) => string {
  const present = new Set(paths);
  let byName: Map<string, string> | undefined;
  return (session) => {
    if (present.has(session)) return session;
    byName ??= new Map(paths.map((path) => [basename(path), path]));
    return byName.get(basename(session)) ?? session;
  };
}

export function fileContains(path: string, text: string): boolean {
  try {
    for (const { bytes } of blocksFrom(path)) if (bytes?.includes(text)) return true;
  } catch {
    // The index reports a transcript that cannot be read.
  }
  return false;
}
