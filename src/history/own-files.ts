// The state folder may be one that the user named, with other things in it. Only files with these names are erased.
import { lstatSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isFolder } from '../transcripts/disk';

const KEY = String.raw`[\da-f]{24}`;
/** A kill may leave the temporary file of a write, which has a number after the name. */
const TEMPORARY = String.raw`(?:\.\d+)?`;
const JOURNAL = String.raw`\.jsonl(?:\.damaged)?${TEMPORARY}`;

/** These match paths relative to the state folder, with `/`. */
const OWN_FOLDER = new RegExp(`^(?:cache|stores|undo|guard|cache/${KEY}(?:-no-text)?|stores/${KEY})$`);
const OWN_FILE = new RegExp(
  `^(?:${[
    String.raw`cache/${KEY}(?:-no-text)?/${KEY}\.[a-z-]+(?:\.[\da-f]{12}\.tmp)?`,
    `stores/(?:seen|${KEY}/(?:answers|contents|evidence|versions))${JOURNAL}`,
    String.raw`undo/\d{10}-[\da-f]{8}\.json${TEMPORARY}`,
    String.raw`guard/(?:memblame-guard\.cjs|core\.cjs|config-dirs\.json)${TEMPORARY}`,
    String.raw`unfinished\.json${TEMPORARY}`,
  ].join('|')})$`,
);

export function isOwnFolder(name: string): boolean {
  return OWN_FOLDER.test(name);
}

export function isOwnFile(name: string): boolean {
  return OWN_FILE.test(name);
}

/** Erases Memblame's files at or below `name`, and its folders that are then empty. Returns false if there were no such files. */
export function eraseOwn(stateDir: string, name: string): boolean {
  const path = join(stateDir, name);
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (stats?.isFile() && isOwnFile(name)) {
    rmSync(path, { force: true });
    return true;
  }
  if (!isOwnFolder(name) || !isFolder(path)) return false;
  const erased = readdirSync(path).filter((child) => eraseOwn(stateDir, `${name}/${child}`));
  if (stats?.isDirectory() && readdirSync(path).length === 0) rmdirSync(path);
  return erased.length > 0;
}
