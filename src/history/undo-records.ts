// Everything here is for use inside `readState` or `changeState`.
import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isCoded, type Translatable } from '../language/translatable';
import { isObject } from '../transcripts/json';
import { isStrings, readJson, writeJson } from './state-folder';
import type { ActionMark } from './store-history';

/** The link's target, on each side of a change where the file is a symbolic link. That side has no bytes. */
export interface Links {
  readonly before?: string | undefined;
  readonly after?: string | undefined;
}

export interface FileEdit extends ActionMark {
  readonly store: string;
  /** Relative to the store, with `/`. */
  readonly file: string;
  /** Its bytes in base64, or null where there is no file. */
  readonly before: string | null;
  readonly after: string | null;
  readonly links?: Links | undefined;
  /** Its permission bits before the change. */
  readonly mode: number | null;
}

/** All that is needed to reverse one change. */
export interface UndoRecord {
  readonly time: string;
  readonly label: Translatable;
  readonly stores: readonly string[];
  /** In the order of writing. A change that was continued may list a file twice. */
  readonly files: readonly FileEdit[];
  /** The ids of the statements that gained, and that lost, a Keep mark. */
  readonly keep: readonly string[];
  readonly unkeep: readonly string[];
}

/** More records reach further back, but keep deleted text longer. */
export const MAX_RECORDS = 200;
export const MAX_TOTAL_BYTES = 100 * 2 ** 20;

/** A count orders the records whatever the clock does. The random part keeps an id from being used twice. */
const RECORD_NAME = /^(\d{10}-[\da-f]{8})\.json$/;
const COUNT_DIGITS = 10;

/** Newest first. */
export function recordIds(stateDir: string): string[] {
  const folder = join(stateDir, 'undo');
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names
    .flatMap((name) => RECORD_NAME.exec(name)?.[1] ?? [])
    .sort()
    .reverse();
}

export function readRecord(stateDir: string, id: string): UndoRecord | undefined {
  return readJson(pathOf(stateDir, id), isRecord);
}

/** Returns the record's id. */
export function saveRecord(stateDir: string, record: UndoRecord): string {
  const count = parseInt(recordIds(stateDir)[0] ?? '0', 10) + 1;
  const id = `${String(count).padStart(COUNT_DIGITS, '0')}-${randomBytes(4).toString('hex')}`;
  writeJson(pathOf(stateDir, id), record);
  return id;
}

export function rewriteRecord(stateDir: string, id: string, record: UndoRecord): void {
  writeJson(pathOf(stateDir, id), record);
}

export function dropRecord(stateDir: string, id: string): void {
  rmSync(pathOf(stateDir, id), { force: true });
}

/** The newest record stays, whatever its size. */
export function dropOldRecords(stateDir: string): void {
  let bytes = 0;
  recordIds(stateDir).forEach((id, newer) => {
    bytes += statSync(pathOf(stateDir, id)).size;
    if (newer >= MAX_RECORDS || (newer > 0 && bytes > MAX_TOTAL_BYTES)) dropRecord(stateDir, id);
  });
}

function pathOf(stateDir: string, id: string): string {
  return join(stateDir, 'undo', `${id}.json`);
}

function isRecord(value: unknown): value is UndoRecord {
  if (!isObject(value)) return false;
  const { time, label, stores, files, keep, unkeep } = value;
  return (
    typeof time === 'string' &&
    (typeof label === 'string' || isCoded(label)) &&
    isStrings(stores) &&
    isStrings(keep) &&
    isStrings(unkeep) &&
    Array.isArray(files) &&
    files.every((file) => isFileEdit(file) && stores.includes(file.store))
  );
}

export function isFileEdit(value: unknown): value is FileEdit {
  if (!isObject(value)) return false;
  const { store, file, before, after, mode, links = {}, undoes = [] } = value;
  return (
    isStrings([store, file]) &&
    isStrings(undoes) &&
    isObject(links) &&
    isStrings(Object.values(links)) &&
    [before, after].every((bytes) => bytes === null || typeof bytes === 'string') &&
    (mode === null || Number.isInteger(mode))
  );
}
