// A database holds many transcripts. Each is named `<path>#<session id>`, so that its name tells it from the others.

const IN_DATABASE = /^(.*\.sqlite)#([^/\\]+)$/;

export function transcriptIn(database: string, sessionId: string): string {
  return `${database}#${sessionId}`;
}

/** The file that holds a transcript, and the session's id if that file is a database. */
export function storageOf(transcript: string): { file: string; sessionId: string | undefined } {
  const [, file = transcript, sessionId] = IN_DATABASE.exec(transcript) ?? [];
  return { file, sessionId };
}
