// Recognises Codex's own files in a recorded path or command. Its folder may have had another name then.
import { basename } from 'node:path';

const IN_STORE =
  /(?:^|[^\w-])(memories(?:_v2)?)[/\\]+(?=extensions\b|rollout_summaries\b|skills\b|MEMORY\.md|memory_summary\.md|raw_memories\.md)/;
const UNDER_ROOT = /(?:\.codex|CODEX_HOME\}?"?)[/\\]+(memories(?:_v2)?)\b[/\\]*/;
const ROLLOUT = /^rollout-.*?([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})(?:_[\w-]+)?\.jsonl(?:\.zst)?$/;

export const THREAD_ID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/;

/** The name of the store that a path lies in, and the file within it. */
export function memoryFileOf(path: string): { name: string; file: string } | undefined {
  const found = UNDER_ROOT.exec(path) ?? IN_STORE.exec(path);
  return found ? { name: found[1] ?? '', file: path.slice(found.index + found[0].length) } : undefined;
}

export function mentionsMemory(text: string): boolean {
  return memoryFileOf(text) !== undefined;
}

export function mentionsTranscripts(text: string): boolean {
  return /rollout-\d{4}-|\.codex[/\\]+(?:(?:archived_)?sessions|history\.jsonl)/.test(text);
}

/** Undefined for a file that is no transcript of Codex. */
export function threadIdOf(transcript: string): string | undefined {
  return ROLLOUT.exec(basename(transcript))?.[1];
}
