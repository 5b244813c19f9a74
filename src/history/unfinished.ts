import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isObject } from '../transcripts/json';
import { isStrings, readJson, writeJson } from './state-folder';
import { isRecordedFile, type UndoRecord } from './undo-records';

/** A change to memory that is under way. */
export interface Intent extends Pick<UndoRecord, 'files' | 'keep' | 'unkeep'> {
  /** The id of the undo record that it made, or that it undoes. */
  readonly record: string;
  readonly isUndo: boolean;
}

export const UNFINISHED_FILE = 'unfinished.json';

export function hasUnfinished(stateDir: string): boolean {
  return existsSync(join(stateDir, UNFINISHED_FILE));
}

export function readUnfinished(stateDir: string): Intent | undefined {
  return readJson(join(stateDir, UNFINISHED_FILE), isIntent);
}

export function saveUnfinished(stateDir: string, intent: Intent): void {
  writeJson(join(stateDir, UNFINISHED_FILE), intent);
}

export function clearUnfinished(stateDir: string): void {
  rmSync(join(stateDir, UNFINISHED_FILE), { force: true });
}

function isIntent(value: unknown): value is Intent {
  if (!isObject(value)) return false;
  const { record, files, keep, unkeep } = value;
  return (
    isStrings([record]) &&
    isStrings(keep) &&
    isStrings(unkeep) &&
    Array.isArray(files) &&
    files.every(isRecordedFile)
  );
}
