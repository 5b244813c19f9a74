import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isObject } from '../transcripts/json';
import { isStrings, readJson, writeJson } from './state-folder';
import { isFileEdit, type UndoRecord } from './undo-records';

/** A change to memory that is under way. */
export interface Transaction extends Pick<UndoRecord, 'files' | 'keep' | 'unkeep'> {
  /** The id of the undo record that it made, or that it undoes. */
  readonly record: string;
  readonly isUndo: boolean;
}

export const UNFINISHED_FILE = 'unfinished.json';

export function hasUnfinished(stateDir: string): boolean {
  return existsSync(join(stateDir, UNFINISHED_FILE));
}

export function readUnfinished(stateDir: string): Transaction | undefined {
  return readJson(join(stateDir, UNFINISHED_FILE), isTransaction);
}

export function saveUnfinished(stateDir: string, transaction: Transaction): void {
  writeJson(join(stateDir, UNFINISHED_FILE), transaction);
}

export function clearUnfinished(stateDir: string): void {
  rmSync(join(stateDir, UNFINISHED_FILE), { force: true });
}

function isTransaction(value: unknown): value is Transaction {
  if (!isObject(value)) return false;
  const { record, files, keep, unkeep } = value;
  return (
    isStrings([record]) &&
    isStrings(keep) &&
    isStrings(unkeep) &&
    Array.isArray(files) &&
    files.every(isFileEdit)
  );
}
