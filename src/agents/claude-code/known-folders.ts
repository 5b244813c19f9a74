// Finds the folder behind a name under `projects/`. The name cannot be decoded, as many paths give the same name.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isFolder } from '../../transcripts/disk';
import { string } from '../../transcripts/json';
import { linesFrom } from '../../transcripts/lines';
import { localPath, windowsPath } from '../../transcripts/path-spellings';
import { projectName, projectNamesOf } from './paths';
import { readLine } from './records';

/** A transcript may start with bookkeeping records that have no `cwd`. */
const MAX_OPENING_LINES = 20;

/** The folders in which the sessions of a project folder began. */
export function startingFolders(projectFolder: string): string[] {
  const transcripts = namesIn(projectFolder).filter((name) => name.endsWith('.jsonl'));
  return [
    ...new Set(
      transcripts.flatMap((name) => fieldsIn(join(projectFolder, name), 'cwd', MAX_OPENING_LINES)[0] ?? []),
    ),
  ];
}

/** The prompt history is kept after the transcripts are deleted. */
export function foldersInPromptHistory(configDir: string): string[] {
  return [...new Set(fieldsIn(join(configDir, 'history.jsonl'), 'project', Infinity))];
}

function fieldsIn(path: string, field: string, maxLines: number): string[] {
  const values: string[] = [];
  try {
    for (const line of linesFrom(path)) {
      const value = string(readLine(line).record?.[field]);
      if (value) values.push(value);
      if (line.line >= maxLines || (value && maxLines < Infinity)) break;
    }
  } catch {
    // The file may be missing. The audit itself reports a transcript that cannot be read.
  }
  return values;
}

/** The recorded folder or the ancestor that has this project name. Memory is named after the repository's root. */
export function folderNamed(name: string, recorded: string): string | undefined {
  for (let folder = recorded, above; folder !== ''; folder = above) {
    if (projectNamesOf(folder, [name]).length > 0) return folder;
    above = folder.replace(/[/\\]?[^/\\]*$/, '');
  }
  return undefined;
}

/** Whether a project name was made from a path, and not chosen by the user. */
export function isPathName(name: string): boolean {
  return /^(?:[A-Za-z]-)?-/.test(name);
}

/** The folders on this machine that have this project name. The search enters only folders that can lead to one. */
export function foldersOnDisk(name: string): string[] {
  const drive = /^([A-Za-z])--/.exec(name)?.[1];
  const start = drive ? drive.toUpperCase() + name.slice(1) : name;
  const spelled = (path: string): string => (drive && windowsPath(path)) ?? path;
  const isNamed = (path: string): boolean => projectNamesOf(spelled(path), [name]).length > 0;
  const isOnTheWay = (path: string): boolean =>
    [path, path.normalize('NFC')].some((form) => `${start}-`.startsWith(`${projectName(spelled(form))}-`));
  const below = (folder: string): string[] => {
    if (isNamed(folder)) return [folder];
    return namesIn(folder)
      .map((child) => join(folder, child))
      .filter((path) => (isOnTheWay(path) || isNamed(path)) && isFolder(path))
      .flatMap(below);
  };
  return isPathName(name) ? below(drive ? localPath(`${drive.toUpperCase()}:\\`) : '/') : [];
}

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    return [];
  }
}
