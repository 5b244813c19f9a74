// `locks.json`, whose form docs/state-folder.md promises.
import { join } from 'node:path';
import { layoutAt } from '../agents/registry';
import { masked } from '../language/secrets';
import { msg, translate, type Translatable } from '../language/translatable';
import { sameContent } from '../memory/content';
import { sectionSpans, type SectionSpan } from '../memory/section-spans';
import { parseMemory } from '../memory/statements';
import { realPath } from '../transcripts/disk';
import { isObject } from '../transcripts/json';
import { isStrings, readJson, readState, writeJson } from './state-folder';

/** Text that a lock has saved, so that it can be restored. */
export interface LockedBytes {
  /** The exact bytes, in base64. */
  readonly bytes: string;
  /** For lines of the index: the hash of the line that followed them, used to find their position again. */
  readonly next: string | null;
}

export interface Lock extends LockedBytes {
  readonly store: string;
  readonly file: string;
  /** The title of a section of the index; null for a whole file. */
  readonly section: string | null;
  readonly time: string;
  readonly mode: number | null;
  readonly indexLines: readonly LockedBytes[];
  /** The deny rules that Memblame added for this lock, not counting any that the user already had. */
  readonly rules: readonly DenyRule[];
  /** The user's own deny rules that this lock relies on. Release 0.1.0 did not record them. */
  readonly ownRules?: readonly DenyRule[];
}

export interface DenyRule {
  /** The settings file that contains the rule. */
  readonly settings: string;
  readonly rule: string;
}

/** The deny rules that are in a settings file now. */
export type ReadDenyRules = (settings: string) => readonly unknown[];

const LOCKS_FILE = 'locks.json';

export function locksIn(stateDir: string): Promise<Lock[]> {
  return readState(stateDir, () => readLocks(stateDir));
}

/** For use inside `readState` or `changeState`. */
export function readLocks(stateDir: string): Lock[] {
  const locks =
    readJson(
      join(stateDir, LOCKS_FILE),
      (value): value is Lock[] => Array.isArray(value) && value.every(isLock),
    ) ?? [];
  return locks.map(withUnmaskedTitle);
}

/** For use inside `changeState`. */
export function writeLocks(stateDir: string, locks: readonly Lock[]): void {
  writeJson(
    join(stateDir, LOCKS_FILE),
    locks.map((lock) => ({ ...lock, section: lock.section && masked(lock.section) })),
  );
}

/** A title is stored masked. The locked bytes start with its heading, which has the exact text. */
function withUnmaskedTitle(lock: Lock): Lock {
  const title = lock.section?.includes('*') ? parseMemory(lockedText(lock)).headings[0]?.text : undefined;
  return title !== undefined && title.length === lock.section?.length ? { ...lock, section: title } : lock;
}

/** The locks on a store, by whichever path it is reached. */
export function locksOn(store: string, locks: readonly Lock[]): Lock[] {
  const paths = [...new Set(locks.map((lock) => lock.store))];
  const same = new Set(paths.filter((path) => path === store || realPath(path) === realPath(store)));
  return locks.filter((lock) => same.has(lock.store));
}

export function nameOf(lock: Pick<Lock, 'file' | 'section'>): string {
  return translate(subjectOf(lock));
}

export function subjectOf({ file, section }: Pick<Lock, 'file' | 'section'>): Translatable {
  return section === null ? file : msg('the section “{0}” of {1}', section, file);
}

/** Finds a locked section in its file's text. If several have its title, an unchanged one is preferred. */
export function spanOf(lock: Lock, text: string): SectionSpan | undefined {
  const named = sectionSpans(text, lock.file).filter(({ title }) => title === lock.section);
  return named.find((span) => sameContent(lockedText(lock), span.text, layoutAt(lock.store))) ?? named[0];
}

/** The part of a file's text that the lock covers, or null if that part is gone. */
export function currentTextOf(lock: Lock, text: string | null): string | null {
  if (text === null || lock.section === null) return text;
  const part = spanOf(lock, text)?.text;
  return part?.trim() ? part : null;
}

export function isIntact(lock: Lock, text: string | null): boolean {
  return sameContent(lockedText(lock), currentTextOf(lock, text), layoutAt(lock.store));
}

export function missingDenyRules({ rules, ownRules = [] }: Lock, read: ReadDenyRules): DenyRule[] {
  return [...rules, ...ownRules].filter(({ settings, rule }) => !read(settings).includes(rule));
}

export function lockedText({ bytes }: Lock): string {
  return Buffer.from(bytes, 'base64').toString();
}

function isLockedBytes(value: unknown): boolean {
  return isObject(value) && isStrings([value.bytes, value.next ?? '']);
}

function isLock(value: unknown): value is Lock {
  if (!isObject(value)) return false;
  const { store, file, section, time, mode, indexLines, rules, ownRules = [] } = value;
  return (
    isLockedBytes(value) &&
    isStrings([store, file, time]) &&
    (section === null || typeof section === 'string') &&
    (mode === null || Number.isInteger(mode)) &&
    Array.isArray(indexLines) &&
    indexLines.every(isLockedBytes) &&
    [rules, ownRules].every((list) => Array.isArray(list) && list.every(isDenyRule))
  );
}

function isDenyRule(value: unknown): boolean {
  return isObject(value) && isStrings([value.settings, value.rule]);
}
