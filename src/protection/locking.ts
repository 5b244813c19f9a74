import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { t } from '@vscode/l10n';
import { agentAt, agentsIn, configDirOf, DEFAULT_AGENT, layoutAt, lockRulesAt } from '../agents/registry';
import { bytesNow, currentMode } from '../edits/memory-files';
import { EMPTY_PLAN, fileChange, type Plan, type StoredFile } from '../edits/plan';
import { indexChanges } from '../history/locked-index-lines';
import {
  isIntact,
  locksOn,
  missingDenyRules,
  nameOf,
  readLocks,
  subjectOf,
  writeLocks,
  type Lock,
} from '../history/locks';
import { causeOf, Refusal } from '../history/refusal';
import { changeState } from '../history/state-folder';
import { msg } from '../language/translatable';
import { hasSections, isIndexFile } from '../memory/layout';
import { sectionSpans } from '../memory/section-spans';
import { realPath } from '../transcripts/disk';
import { agentWith } from './agent-with';
import { captureIndexLines, captureSection, withIndexLines, withSection } from './locked-lines';
import { editSettingsFile, readSettingsFile, type ProtectionFolders } from './settings-file';

export interface LockTarget extends StoredFile {
  /** The title of a section of the index; null for a whole file. */
  readonly section: string | null;
}

export interface LockResult extends LockTarget {
  /** The deny rules that now protect the entry, or that were removed with its lock. */
  readonly rules: readonly string[];
  /** What was done, as sentences of plain text. */
  readonly outcome: readonly string[];
  /** Why the agent will not be stopped, though the text is saved. */
  readonly problems: readonly string[];
}

type Rules = Lock['rules'];

/** Locks the entry with its text on disk. If it is locked already, that text replaces the saved one. */
export function lockEntry(target: LockTarget, folders: ProtectionFolders): Promise<LockResult> {
  const { stateDir } = folders;
  const { store, file, section } = target;
  const agent = agentAt(store) ?? agentsIn(folders)[0] ?? DEFAULT_AGENT;
  // A rule on the index would freeze all of it.
  const deny = section === null ? agent.locks : undefined;
  const settings = deny?.settingsPath(configDirOf(agent, folders)) ?? '';
  const rules = deny?.rulesFor([join(store, file), join(realPath(store), file)]) ?? [];
  return changeState(stateDir, () => {
    const captured = captureEntry(target);
    const locks = readLocks(stateDir);
    const earlier = lockOf(target, locks);
    const { present, problems } =
      deny && rules.length > 0
        ? readSettingsFile(settings, (text) => ({
            present: deny.rulesIn(text),
            problems: deny.problemsIn(settings, text),
          }))
        : {
            present: [],
            problems: deny ? [t('{0} has no deny rule for a network path.', agent.name)] : [],
          };
    const wanted = rules.map((rule) => ({ settings, rule }));
    const ours = wanted.filter(
      (one) => !present.includes(one.rule) || locks.some((lock) => has(lock.rules, one)),
    );
    const lock: Lock = {
      store,
      file,
      section,
      time: new Date().toISOString(),
      ...captured,
      rules: [...stillSet(earlier?.rules ?? []).filter((one) => !has(ours, one)), ...ours],
      ownRules: wanted.filter((one) => !has(ours, one)),
    };
    // The lock is saved first: after a kill, unlocking still knows which rules are ours.
    writeLocks(stateDir, [...locks.filter((other) => other !== earlier), lock]);
    try {
      if (deny && rules.length > 0)
        editSettingsFile(settings, stateDir, (draft) => rules.reduce(deny.addRule, draft));
    } catch (error) {
      writeLocks(stateDir, locks);
      throw error;
    }
    const outcome = [
      earlier ? t('Locked the current text of {0}.', nameOf(target)) : t('Locked {0}.', nameOf(target)),
    ];
    if (section !== null)
      outcome.push(t('A section gets no deny rule, so a change is reported and not prevented.'));
    else if (!deny)
      outcome.push(t('{0} has no deny rules, so a change is reported and not prevented.', agent.name));
    else if (problems.length === 0)
      outcome.push(t('A deny rule in {0} keeps {1} from editing it.', settings, agent.name));
    outcome.push(
      t(
        '{0}’s background memory jobs can still change or remove it. Memblame then warns you, and can restore it.',
        agent.name,
      ),
    );
    return { store, file, section, rules, outcome, problems };
  });
}

export function unlockEntry(target: LockTarget, stateDir: string): Promise<LockResult> {
  return changeState(stateDir, () => {
    const locks = readLocks(stateDir);
    const lock = lockOf(target, locks) ?? refuseUnlocked(target);
    const others = locks.filter((other) => other !== lock);
    const unused = lock.rules.filter((one) => !others.some((other) => has(other.rules, one)));
    const files = [...new Set(unused.map(({ settings }) => settings))].filter((path) => {
      const rules = unused.flatMap(({ settings, rule }) => (settings === path ? rule : []));
      return editSettingsFile(path, stateDir, (draft) =>
        rules.reduce(agentWith('locks').locks.removeRule, draft),
      );
    });
    writeLocks(stateDir, others);
    const { store, file, section } = target;
    const outcome = [
      t('Unlocked {0}.', nameOf(lock)),
      ...files.map((path) => t('Removed its deny rule from {0}.', path)),
    ];
    return { store, file, section, rules: unused.map(({ rule }) => rule), outcome, problems: [] };
  });
}

export interface LockRestoration {
  /** Restores the locked text and index lines. Null if they are intact. */
  readonly plan: Plan | null;
  /** The deny rules that were put back. */
  readonly rules: readonly string[];
  /** What became of the rules, as sentences of plain text. */
  readonly outcome: readonly string[];
}

/** Puts back the deny rules of a lock at once, and plans the rest, since only a plan changes memory. */
export function restoreLock(target: LockTarget, stateDir: string): Promise<LockRestoration> {
  return changeState(stateDir, () => {
    const locks = readLocks(stateDir);
    const lock = lockOf(target, locks) ?? refuseUnlocked(target);
    const plan = restorationOf(target, lock, locks);
    const missing = missingDenyRules(lock, lockRulesAt);
    if (!plan && missing.length === 0)
      throw new Refusal(t('There is nothing to restore: {0} has its locked text.', nameOf(lock)));
    if (missing.length === 0) return { plan, rules: [], outcome: [] };
    // A rule that Memblame puts back counts as its own, and is removed with the lock.
    const rules = [...lock.rules.filter((one) => !has(missing, one)), ...missing];
    const ownRules = lock.ownRules?.filter((one) => !has(missing, one)) ?? [];
    writeLocks(
      stateDir,
      locks.map((one) => (one === lock ? { ...lock, rules, ownRules } : one)),
    );
    const outcome = [...new Set(missing.map(({ settings }) => settings))].map((path) => {
      const own = missing.flatMap(({ settings, rule }) => (settings === path ? rule : []));
      try {
        editSettingsFile(path, stateDir, (draft) => own.reduce(agentWith('locks').locks.addRule, draft));
        return t('Restored the deny rule for {0} in {1}.', nameOf(lock), path);
      } catch (error) {
        // Settings that cannot be changed must not keep the text from coming back.
        if (!plan) throw error;
        return causeOf(error);
      }
    });
    return { plan, rules: stillSet(missing).map(({ rule }) => rule), outcome };
  });
}

function restorationOf(target: LockTarget, lock: Lock, locks: readonly Lock[]): Plan | null {
  const { store, file, section } = target;
  const before = bytesNow(target);
  const files = [];
  if (!isIntact(lock, before?.toString() ?? null)) {
    const after =
      section === null ? Buffer.from(lock.bytes, 'base64') : withSection(before, lock, locksOn(store, locks));
    files.push({ ...fileChange(target, before, after), mode: lock.mode });
  }
  const index = indexOf(store);
  const listing = index && lock.indexLines.length > 0 ? bytesNow(index) : null;
  const { missing, added } = indexChanges(lock, listing?.toString() ?? null);
  if (index && missing.length + added.length > 0)
    files.push(fileChange(index, listing, withIndexLines(listing, lock)));
  if (files.length === 0) return null;
  const label = msg('Restore {0}', subjectOf(lock));
  return {
    ...EMPTY_PLAN,
    label,
    stores: [store],
    files,
    indexLines: Math.max(missing.length, added.length),
    subjects: [file],
  };
}

function captureEntry(target: LockTarget): Pick<Lock, 'bytes' | 'next' | 'mode' | 'indexLines'> {
  const { store, file, section } = target;
  const bytes = bytesNow(target);
  if (!bytes) throw new Refusal(t('{0} is gone, so there is no text to lock.', file));
  const mode = currentMode(target);
  if (hasSections(file, layoutAt(store)) !== (section !== null)) {
    throw new Refusal(
      section === null
        ? t('{0} holds many notes, and is not locked as a whole. Lock one of its sections.', file)
        : t('{0} is locked as a whole, not by section.', file),
    );
  }
  if (section === null) {
    const index = indexOf(store);
    const indexLines = index ? captureIndexLines(bytesNow(index), target) : [];
    return { bytes: bytes.toString('base64'), next: null, mode, indexLines };
  }
  const [span, twin] = sectionSpans(bytes.toString(), file).filter(
    ({ title, text }) => title === section && text.trim(),
  );
  if (!span) throw new Refusal(t('{0} has no section “{1}” on disk.', file, section));
  if (twin) throw new Refusal(t('{0} has two sections “{1}”. Rename one, then lock it.', file, section));
  return { ...captureSection(bytes, span), mode, indexLines: [] };
}

function indexOf(store: string): StoredFile | null {
  const layout = layoutAt(store);
  const onDisk = (existsSync(store) ? readdirSync(store) : []).find((file) => isIndexFile(file, layout));
  return layout.index && { store, file: onDisk ?? layout.index.file };
}

function lockOf({ store, file, section }: LockTarget, locks: readonly Lock[]): Lock | undefined {
  return locksOn(store, locks).find((lock) => lock.file === file && lock.section === section);
}

function stillSet(rules: Rules): Rules {
  return rules.filter(({ settings, rule }) => lockRulesAt(settings).includes(rule));
}

function has(rules: Rules, { settings, rule }: Rules[number]): boolean {
  return rules.some((one) => one.settings === settings && one.rule === rule);
}

function refuseUnlocked(target: LockTarget): never {
  throw new Refusal(t('There is no lock on {0}.', nameOf(target)));
}
