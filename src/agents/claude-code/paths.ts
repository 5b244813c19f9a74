import { mentionsDependency } from '../../transcripts/recorded-path';
import type { StoreLocation } from '../agent';
import { mentionsStore } from '../store-paths';

const MAX_NAME_LENGTH = 200;

/** The name that the client gives a folder under `projects/`. */
export function projectName(path: string): string {
  const name = path.replace(/[^a-zA-Z0-9]/g, '-');
  if (name.length <= MAX_NAME_LENGTH) return name;
  let hash = 0;
  for (let at = 0; at < path.length; at++) hash = (Math.imul(hash, 31) + path.charCodeAt(at)) | 0;
  return `${name.slice(0, MAX_NAME_LENGTH)}-${Math.abs(hash).toString(36)}`;
}

/** The existing project names that match a path. Client versions differ on accents, drive letters and the hash. */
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

const ANY_STORE = /projects[/\\][^/\\\s]+[/\\]memory(?![\w.-])|\.claude[/\\]agent-memory|\bMEMORY\.md\b/;
const TRANSCRIPTS =
  /\.claude[/\\](?:projects|plans|tasks|teams|history\.jsonl)|CLAUDE_CONFIG_DIR|[\da-f]{8}-[\da-f-]{27}\.jsonl|\bagent-[\w-]+\.jsonl|(?:~|HOME\}?)[/\\]\.claude[/\\]?(?:\s|$)/;
const SIDE_FILES = /[/\\]tool-results[/\\]/;
const INSTRUCTION_FILE = /(?:^|[/\\])(?:CLAUDE(?:\.local)?\.md|\.claude[/\\]rules[/\\].+\.md)$/;

/** Whether a path or a command refers to memory. */
export function mentionsMemory(text: string, stores: readonly StoreLocation[]): boolean {
  return ANY_STORE.test(text) || mentionsStore(text, stores);
}

/** Whether a path or a command refers to transcripts, plans or task lists, which contain the model's own words. */
export function mentionsTranscripts(text: string): boolean {
  return TRANSCRIPTS.test(text) && !SIDE_FILES.test(text);
}

export function isInstructionFile(path: string): boolean {
  return INSTRUCTION_FILE.test(path) && !mentionsDependency(path);
}
