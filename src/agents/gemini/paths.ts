// Recognises Gemini CLI's own files in a path or a command. Its folder may have been somewhere else then.

const CHAT =
  /^(.*[/\\]tmp[/\\][^/\\]+[/\\]chats[/\\])(?:session-\d{4}-[^/\\]*?([^/\\]{1,8})|([^/\\]+)[/\\][^/\\]+)\.jsonl?$/;
const EXTRACTION = /[/\\]chats[/\\]skill-extraction-[^/\\]+[/\\][^/\\]+$/;
const MEMORY = /tmp[/\\]+[\w-]+[/\\]+memory\b|\.gemini[/\\]+[\w.-]+\.md\b/i;
const TRANSCRIPTS = /tmp[/\\]+[\w-]+[/\\]+(?:chats\b|logs\.json)/;
const ID_LENGTH = 8;

/** A session's id is its `chats` folder and the start of the client's id, which every file of the session names. */
export function sessionOf(transcript: string): string | undefined {
  const [, folder, own, parent = ''] = CHAT.exec(transcript) ?? [];
  if (folder === undefined) return undefined;
  return folder + (own ?? (isExtraction(transcript) ? parent : shortId(parent)));
}

export function shortId(id: string): string {
  return id.slice(0, ID_LENGTH);
}

/** A chat in a subfolder is a subagent's. */
export function isInSubfolder(transcript: string): boolean {
  return CHAT.exec(transcript)?.[3] !== undefined;
}

/** A run of auto memory, which reads earlier chats and proposes a patch. */
export function isExtraction(transcript: string): boolean {
  return EXTRACTION.test(transcript);
}

export function isInboxPatch(path: string): boolean {
  return /\/memory\/\.inbox\/.+\.patch$/.test(path);
}

export function mentionsMemory(text: string): boolean {
  return MEMORY.test(text);
}

export function mentionsTranscripts(text: string): boolean {
  return TRANSCRIPTS.test(text);
}

export function isInstructionFile(path: string): boolean {
  return /(?:^|[/\\])(?:GEMINI|AGENTS)\.md$/.test(path);
}
