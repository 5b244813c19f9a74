import { memoized } from '../../language/memoized';
import { matchesAny } from '../../transcripts/globs';
import type { StoreLocation } from '../agent';

const MAX_NAME_LENGTH = 200;
/** The end of a real path, such as `.ai/memory`, is common to many projects, so one more segment must match. */
const REAL_PATH_TAIL = 3;

/** The name that the client gives a folder under `projects/`. */
export function projectName(path: string): string {
  const name = path.replace(/[^a-zA-Z0-9]/g, '-');
  if (name.length <= MAX_NAME_LENGTH) return name;
  let hash = 0;
  for (let at = 0; at < path.length; at++) hash = (Math.imul(hash, 31) + path.charCodeAt(at)) | 0;
  return `${name.slice(0, MAX_NAME_LENGTH)}-${Math.abs(hash).toString(36)}`;
}

/** Which of the existing folders are a path's. Clients differ on accents, drive letters and the hash. */
export function projectNamesOf(path: string, existing: readonly string[]): string[] {
  const names = [...new Set([path, path.normalize('NFC'), path.normalize('NFD')].map(projectName))];
  const driveless = (name: string): string => name.replace(/^[A-Z](?=--)/, (drive) => drive.toLowerCase());
  const exact = existing.filter((name) => names.map(driveless).includes(driveless(name)));
  if (exact.length > 0) return exact;
  // Windows takes a path in any case, and the client names the folder after the one that was typed.
  const folded = /^[a-z]:/i.test(path) ? names.map((name) => name.toLowerCase()) : [];
  const inOtherCase = existing.filter((name) => folded.includes(name.toLowerCase()));
  if (inOtherCase.length > 0) return inOtherCase;
  const cut = projectName(path).slice(0, MAX_NAME_LENGTH + 1);
  const sameStart = cut.length > MAX_NAME_LENGTH ? existing.filter((name) => name.startsWith(cut)) : [];
  return sameStart.length === 1 ? sameStart : [];
}

/** The transcript of the session that a subagent's belongs to. Any other is its own. */
export function parentTranscript(transcript: string): string {
  return transcript.replace(/[/\\]subagents[/\\](?:[^/\\]+[/\\])*agent-[^/\\]+$/, '.jsonl');
}

const foldedSegmentsOf = memoized((path) => path.toLowerCase().split(/[/\\]/));

/** Each path that leads to a store, and how many of its last segments a recorded path must share. */
function routesTo(store: StoreLocation): { store: StoreLocation; path: string; tail: number }[] {
  const { path, tail, realPath, globs } = store;
  if (!realPath) return [{ store, path, tail }];
  const depth = foldedSegmentsOf(realPath).filter(Boolean).length;
  return [
    { store, path, tail },
    { store, path: realPath, tail: Math.max(Math.min(globs ? tail : REAL_PATH_TAIL, depth), 1) },
  ];
}

/** The store whose path ends most like the recorded one, and the file within it. */
export function fileInStore(
  path: string,
  stores: readonly StoreLocation[],
): { store: string; file: string; isInstructions: boolean } | undefined {
  const folded = path.toLowerCase().split('/');
  let best: { store: StoreLocation; file: string; fit: number } | undefined;
  for (const { store, path: route, tail } of stores.flatMap(routesTo)) {
    const own = foldedSegmentsOf(route);
    for (let end = folded.length - 1; end > 0; end--) {
      let shared = 0;
      while (shared < end && folded[end - 1 - shared] === own[own.length - 1 - shared]) shared++;
      if (shared < tail) continue;
      const file = path.split('/').slice(end).join('/');
      // A memory folder may lie inside a workspace, and then it has the first claim.
      const fit = store.globs ? (matchesAny(store.globs, file) ? shared : 0) : shared + folded.length;
      if (fit > (best?.fit ?? 0)) best = { store, file, fit };
    }
  }
  return best && { store: best.store.path, file: best.file, isInstructions: best.store.globs !== undefined };
}

const ANY_STORE = /projects[/\\][^/\\\s]+[/\\]memory(?![\w.-])|\.claude[/\\]agent-memory|\bMEMORY\.md\b/;
const TRANSCRIPTS =
  /\.claude[/\\](?:projects|plans|tasks|teams|history\.jsonl)|CLAUDE_CONFIG_DIR|[\da-f]{8}-[\da-f-]{27}\.jsonl|\bagent-[\w-]+\.jsonl|(?:~|HOME\}?)[/\\]\.claude[/\\]?(?:\s|$)/;
const SIDE_FILES = /[/\\]tool-results[/\\]/;
const INSTRUCTION_FILE = /(?:^|[/\\])(?:CLAUDE(?:\.local)?\.md|\.claude[/\\]rules[/\\].+\.md)$/;
const DEPENDENCIES =
  /(?:^|[\s/\\])(?:node_modules|vendor|site-packages|dist-packages|third_party|deps|Pods|\.venv|\.cargo[/\\]registry|pkg[/\\]mod|\.m2|gems)[/\\]/;

/** Whether a path or a command reaches into memory. */
export function namesMemory(text: string, stores: readonly StoreLocation[]): boolean {
  if (ANY_STORE.test(text)) return true;
  const slashed = text.replaceAll('\\', '/');
  return stores
    .flatMap(routesTo)
    .some(
      ({ store, path, tail }) => !store.globs && slashed.includes(path.split(/[/\\]/).slice(-tail).join('/')),
    );
}

/** Whether it reaches into transcripts, plans or task lists, which hold the model's own words. */
export function namesTranscripts(text: string): boolean {
  return TRANSCRIPTS.test(text) && !SIDE_FILES.test(text);
}

/** A path or command without the folder that the session works in, whose own name says nothing of what is read. */
export function withinFolder(text: string, cwd: string): string {
  return cwd.length > 1 ? text.replaceAll(cwd, '.') : text;
}

export function namesDependency(text: string): boolean {
  return DEPENDENCIES.test(text);
}

export function isInstructionFile(path: string): boolean {
  return INSTRUCTION_FILE.test(path) && !namesDependency(path);
}
