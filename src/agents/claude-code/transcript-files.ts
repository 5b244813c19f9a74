import { basename, dirname, join } from 'node:path';
import fastGlob from 'fast-glob';
import { linesFrom } from '../../transcript/lines';
import { string } from './json';
import { readLine } from './records';

/** The transcripts in some project folders, and those of the named sessions in any other. */
export function transcriptsIn(
  folders: readonly string[],
  projectsDir: string,
  sessionIds: readonly string[],
): string[] {
  const find = (cwd: string, patterns: string[]): string[] =>
    fastGlob.sync(patterns, { cwd, deep: 6, suppressErrors: true }).map((name) => join(cwd, name));
  const paths = folders.flatMap((folder) => find(folder, ['*.jsonl', '*/subagents/**/*.jsonl']));
  const missing = new Set(sessionIds);
  for (const path of paths) missing.delete(basename(path, '.jsonl'));
  const elsewhere = (missing.size > 0 ? find(projectsDir, ['*/*.jsonl']) : [])
    .filter((path) => missing.has(basename(path, '.jsonl')))
    .flatMap((path) => [path, ...find(path.slice(0, -'.jsonl'.length), ['subagents/**/*.jsonl'])]);
  return [...new Set([...paths, ...elsewhere])].sort();
}

/** The path of the session's own transcript. Older clients keep subagents beside it, named only inside. */
export function sessionOf(path: string): string {
  const parent = /^(.*)[/\\]subagents[/\\]/.exec(path)?.[1];
  if (parent !== undefined) return `${parent}.jsonl`;
  if (!basename(path).startsWith('agent-')) return path;
  try {
    const [first] = linesFrom(path);
    const id = first && string(readLine(first).record?.sessionId);
    return id !== undefined && /^[\w-]+$/.test(id) ? join(dirname(path), `${id}.jsonl`) : path;
  } catch {
    return path;
  }
}

/** Entering a worktree moves a session's transcript to another folder, and may leave its subagents behind. */
export function parentFinder(paths: readonly string[]): (session: string) => string {
  const present = new Set(paths);
  const byName = new Map(paths.map((path) => [basename(path), path]));
  return (session) => (present.has(session) ? session : (byName.get(basename(session)) ?? session));
}

export function holds(path: string, text: string): boolean {
  try {
    for (const { bytes } of linesFrom(path)) if (bytes?.includes(text)) return true;
  } catch {
    // The index reports a transcript that cannot be read.
  }
  return false;
}
