// Which folder a name under `projects/` stands for. The name alone does not say, as many paths give the same one.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isFolder } from '../../transcripts/disk';
import { string } from '../../transcripts/json';
import { linesFrom } from '../../transcripts/lines';
import { localPath, windowsPath } from '../../transcripts/path-spellings';
import { projectName, projectNamesOf } from './paths';
import { readLine } from './records';

/** Bookkeeping with no folder may come first. */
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

/** The list of prompts outlives the transcripts. */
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
    // It may be missing. An audit reports a transcript that cannot be read.
  }
  return values;
}

/** A recorded folder, or the one above it, that has this name. Memory is named after the repository's root. */
export function folderNamed(name: string, recorded: string): string | undefined {
  for (let folder = recorded, above; folder !== ''; folder = above) {
    if (projectNamesOf(folder, [name]).length > 0) return folder;
    above = folder.replace(/[/\\]?[^/\\]*$/, '');
  }
  return undefined;
}

/** Whether a name was made from a path. One that the person chose says nothing of any folder. */
export function isPathName(name: string): boolean {
  return /^(?:[A-Za-z]-)?-/.test(name);
}

/** The folders on this machine that have a name. It lists only those on the way. */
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
