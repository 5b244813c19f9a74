import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { textAt } from '../../transcripts/disk';
import { list, object, string, type Json } from '../../transcripts/json';

/** The global memory, a project's instructions, and the project memory of older versions. */
export const CONTEXT_FILE = 'GEMINI.md';

/** The default name, after those that the settings in these folders add. */
export function contextFilesIn(folders: readonly string[]): string[] {
  const named = folders.flatMap((folder) => {
    const settings = jsonAt(join(folder, 'settings.json'));
    return list([object(settings.context).fileName ?? settings.contextFileName].flat());
  });
  // A name becomes a pattern and a file to edit, so it may not lead anywhere else.
  const names = named.flatMap((name) => /^\w[\w .-]*\.md$/i.exec(string(name)?.trim() ?? '')?.[0] ?? []);
  return [...new Set([...names, CONTEXT_FILE])];
}

/** Empty if the file is missing or damaged. Comments are allowed, as in the client's settings. */
export function jsonAt(path: string): Json {
  return object(parse(textAt(path) ?? ''));
}
