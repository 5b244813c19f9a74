// Format 1 knew fewer kinds of secret. This upgrade masks its texts again. `contents.jsonl` stays exact, since files are restored from it.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { hasMixedRun } from '../language/secrets/values';
import { credentialsIn, maskedWith } from '../language/secrets';
import { isFolder } from '../transcripts/disk';
import { Journal } from './journal';
import { eraseOwn, isOwnFolder } from './own-files';

/** These fields identify files and records, so they are never masked. */
const NAMES = new Set(['id', 'hash', 'time', 'file', 'store', 'path', 'session', 'transcript', 'record']);
/** The temporary file of a write that was killed. */
const LEFTOVER = /\.\d+$/;
/** The word at which an excerpt was cut. Half a credential matches no pattern. */
const CUT_WORD = /(?<=^…)[!-~]+|(?<![!-~])[!-~]+(?=…$)/g;
/** A command was cut at this length, with no mark. */
const CUT_ABOUT_LENGTH = 300;
const LAST_WORD = /(?<![!-~])[!-~]+$/;
const MIN_CUT_RUN = 5;

export function maskStoredTexts(stateDir: string): void {
  const root = join(stateDir, 'stores');
  const folders = (isFolder(root) ? readdirSync(root) : []).map((name) => `stores/${name}`);
  for (const folder of folders.filter((name) => isOwnFolder(name) && isFolder(join(stateDir, name)))) {
    const path = join(stateDir, folder);
    for (const name of readdirSync(path)) if (LEFTOVER.test(name)) eraseOwn(stateDir, `${folder}/${name}`);
    maskJournal(new Journal(join(path, 'evidence.jsonl')), credentialsInMemory(path));
    // The statements in versions are compared with current ones, so both must be masked alike.
    maskJournal(new Journal(join(path, 'versions.jsonl')), []);
  }
}

export function maskJournal<T>(journal: Journal<T>, known: readonly string[]): void {
  const mask = (text: string): string => maskedWith(text, known);
  const maskField = (key: string, value: unknown): unknown => {
    if (typeof value !== 'string' || NAMES.has(key)) return value;
    if (key === 'about' && value.length === CUT_ABOUT_LENGTH)
      return mask(value).replace(LAST_WORD, starsIfRandom);
    return key === 'excerpt' ? mask(value).replace(CUT_WORD, starsIfRandom) : mask(value);
  };
  journal.rewrite((value) => JSON.stringify(value, maskField), mask);
}

/** A password that a memory file names may appear in an excerpt without a label. */
function credentialsInMemory(folder: string): string[] {
  const contents = new Journal<string>(join(folder, 'contents.jsonl'));
  contents.refresh();
  const textOf = (hash: string): string => Buffer.from(contents.get(hash) ?? '', 'base64').toString();
  return [...new Set(contents.keys().flatMap((hash) => credentialsIn(textOf(hash))))];
}

function starsIfRandom(word: string): string {
  return hasMixedRun(word, MIN_CUT_RUN) ? '*'.repeat(word.length) : word;
}
