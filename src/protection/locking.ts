import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { t } from '@vscode/l10n';
import {
  addDenyRule,
  denyRulesFor,
  denyRulesIn,
  removeDenyRule,
  userSettingsPath,
} from '../agents/claude-code/settings';
import { currentBytes, currentMode } from '../edits/memory-files';
import { EMPTY_PLAN, fileChange, type Plan, type StoredFile } from '../edits/plan';
import {
  englishNameOf,
  isIntact,
  locksIn,
  locksOn,
  nameOf,
  readLocks,
  writeLocks,
  type Lock,
} from '../history/locks';
import { Refusal } from '../history/refusal';
import { changeState } from '../history/state-folder';
import { INDEX_FILE, isIndexFile } from '../memory/document';
import { sectionSpans } from '../memory/section-spans';
import { mentionsOf } from '../proposals/index-lines';
import { realPath } from '../transcript/disk';
import { pinIndexLines, pinSection, withIndexLines, withSection } from './pinned-lines';
import { configDirOf, editSettingsFile, problemsOf, readSettingsFile, type Folders } from './settings-file';

export interface LockTarget extends StoredFile {
  /** The title of a section of `MEMORY.md`; null for a whole file. */
  readonly section: string | null;
}

export interface Locking extends LockTarget {
  /** The deny rules that now protect it, or that went with its lock. */
  readonly rules: readonly string[];
  /** What was done, as sentences of plain text. */
  readonly outcome: readonly string[];
  /** Why Claude Code will not be stopped, though the text is pinned. */
  readonly problems: readonly string[];
}

type Rules = Lock['rules'];

/** Pins the entry as it is on disk, also if it is locked already. */
export function lockEntry(target: LockTarget, folders: Folders): Promise<Locking> {
  const { stateDir } = folders;
  const { store, file, section } = target;
  const settings = userSettingsPath(configDirOf(folders));
  // A rule on MEMORY.md would freeze the whole index.
  const rules = section === null ? denyRulesFor([join(store, file), join(realPath(store), file)]) : [];
  return changeState(stateDir, () => {
    const pinned = pin(target);
    const locks = readLocks(stateDir);
    const earlier = lockOf(target, locks);
    const { present, problems } =
      rules.length > 0
        ? readSettingsFile(settings, (text) => ({
            present: denyRulesIn(text),
            problems: problemsOf(settings, text),
          }))
        : {
            present: [],
            problems: section === null ? [t('Claude Code has no deny rule for a network path.')] : [],
          };
    const ours = rules
      .map((rule) => ({ settings, rule }))
      .filter((one) => !present.includes(one.rule) || locks.some((lock) => has(lock.rules, one)));
    const lock: Lock = {
      store,
      file,
      section,
      time: new Date().toISOString(),
      ...pinned,
      rules: [...(earlier?.rules ?? []).filter((one) => !has(ours, one)), ...ours],
    };
    // Saved first: after a kill, unlocking still knows which rules are ours.
    writeLocks(stateDir, [...locks.filter((other) => other !== earlier), lock]);
    try {
      if (rules.length > 0) editSettingsFile(settings, stateDir, (draft) => rules.reduce(addDenyRule, draft));
    } catch (error) {
      writeLocks(stateDir, locks);
      throw error;
    }
    const outcome = [
      earlier ? t('Pinned the present text of {0}.', nameOf(target)) : t('Locked {0}.', nameOf(target)),
    ];
    if (section !== null)
      outcome.push(t('A section gets no deny rule, so a change is reported and not prevented.'));
    else if (problems.length === 0)
      outcome.push(t('A deny rule in {0} keeps Claude Code from editing it.', settings));
    return { store, file, section, rules, outcome, problems };
  });
}

export function unlockEntry(target: LockTarget, stateDir: string): Promise<Locking> {
  return changeState(stateDir, () => {
    const locks = readLocks(stateDir);
    const lock = lockOf(target, locks) ?? refuseUnlocked(target);
    const others = locks.filter((other) => other !== lock);
    const going = lock.rules.filter((one) => !others.some((other) => has(other.rules, one)));
    const files = [...new Set(going.map(({ settings }) => settings))].filter((path) => {
      const rules = going.flatMap(({ settings, rule }) => (settings === path ? rule : []));
      return editSettingsFile(path, stateDir, (draft) => rules.reduce(removeDenyRule, draft));
    });
    writeLocks(stateDir, others);
    const { store, file, section } = target;
    const outcome = [
      t('Unlocked {0}.', nameOf(lock)),
      ...files.map((path) => t('Removed its deny rule from {0}.', path)),
    ];
    return { store, file, section, rules: going.map(({ rule }) => rule), outcome, problems: [] };
  });
}

/** Brings back the pinned text, and a file's index line if that is gone. */
export async function planLockRestoration(target: LockTarget, stateDir: string): Promise<Plan> {
  const lock = lockOf(target, await locksIn(stateDir)) ?? refuseUnlocked(target);
  const { store, file, section } = target;
  const before = bytesNow(target);
  const files = [];
  if (!isIntact(lock, before?.toString() ?? null)) {
    const after = section === null ? Buffer.from(lock.bytes, 'base64') : withSection(before, lock);
    files.push({ ...fileChange(target, before, after), mode: lock.mode });
  }
  const index = indexOf(store);
  const listing = lock.indexLines.length > 0 ? bytesNow(index) : null;
  const indexLines = mentionsOf(file, listing).length > 0 ? [] : lock.indexLines;
  if (indexLines.length > 0) files.push(fileChange(index, listing, withIndexLines(listing, indexLines)));
  if (files.length === 0)
    throw new Refusal(t('There is nothing to restore: {0} has its pinned text.', nameOf(lock)));
  const label = `Restore ${englishNameOf(lock)}`;
  return { ...EMPTY_PLAN, label, stores: [store], files, indexLines: indexLines.length, subjects: [file] };
}

/** Null where the file, or its whole store, is gone. */
export function bytesNow(file: StoredFile): Buffer | null {
  return existsSync(file.store) ? currentBytes(file) : null;
}

function pin(target: LockTarget): Pick<Lock, 'bytes' | 'next' | 'mode' | 'indexLines'> {
  const { store, file, section } = target;
  const bytes = bytesNow(target);
  if (!bytes) throw new Refusal(t('{0} is gone, so there is no text to pin.', file));
  const mode = currentMode(target);
  if (isIndexFile(file) !== (section !== null)) {
    throw new Refusal(
      section === null
        ? t('{0} is the index, and is not locked as a whole. Lock one of its sections.', file)
        : t('{0} is locked as a whole, not by section.', file),
    );
  }
  if (section === null) {
    const indexLines = pinIndexLines(bytesNow(indexOf(store)), file);
    return { bytes: bytes.toString('base64'), next: null, mode, indexLines };
  }
  const [span, twin] = sectionSpans(bytes.toString(), file).filter(
    ({ title, text }) => title === section && text.trim(),
  );
  if (!span) throw new Refusal(t('{0} has no section “{1}” on disk.', file, section));
  if (twin) throw new Refusal(t('{0} has two sections “{1}”. Rename one, then lock it.', file, section));
  return { ...pinSection(bytes, span), mode, indexLines: [] };
}

function indexOf(store: string): StoredFile {
  return { store, file: (existsSync(store) ? readdirSync(store) : []).find(isIndexFile) ?? INDEX_FILE };
}

function lockOf({ store, file, section }: LockTarget, locks: readonly Lock[]): Lock | undefined {
  return locksOn(store, locks).find((lock) => lock.file === file && lock.section === section);
}

function has(rules: Rules, { settings, rule }: Rules[number]): boolean {
  return rules.some((one) => one.settings === settings && one.rule === rule);
}

function refuseUnlocked(target: LockTarget): never {
  throw new Refusal(t('There is no lock on {0}.', nameOf(target)));
}
