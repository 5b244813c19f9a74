import { dirname } from 'node:path';
import { layoutAt } from '../../agents/registry';
import { bytesNow } from '../../edits/memory-files';
import { currentTextOf, locksIn, locksOn, nameOf, type Lock } from '../../history/locks';
import { Refusal } from '../../history/refusal';
import { entriesOf } from '../../memory/entries';
import { hasSections } from '../../memory/layout';
import { sectionSpans } from '../../memory/section-spans';
import {
  lockEntry,
  restoreLock,
  unlockEntry,
  type LockResult,
  type LockTarget,
} from '../../protection/locking';
import type { Command, CommandOutput, Options } from '../command';
import { findFile, splitLine } from '../file-argument';
import { applyRestoration } from '../restoring';
import { paint, plain } from '../text';
import { storeFolders } from '../workspace';

export const lock: Command = {
  usage: 'lock <file[:line]>',
  summary: 'lock an entry, to keep the agent from editing it',
  switches: {
    restore: 'restore the locked text, index line and deny rule of an entry whose lock is broken',
  },
  async run(options, argument) {
    if (options.switches.has('restore')) return restore(await lockedTarget(options, argument), options);
    const { name, line } = splitLine(argument);
    const { store, file } = findFile(name, await storeFolders(options));
    if (!hasSections(file, layoutAt(store)))
      return lockOutput(await lockEntry({ store, file, section: null }, options));
    if (line === undefined) {
      throw new Refusal(
        `${file} holds many notes, and is not locked as a whole. Name a line of a section: ${file}:LINE`,
      );
    }
    const text = bytesNow({ store, file })?.toString() ?? '';
    const span = sectionSpans(text, file).find(({ own }) => own.includes(line));
    const entry = entriesOf([{ file, text }], layoutAt(store)).find(
      (one) => one.kind === 'section' && one.line === span?.line,
    );
    if (!entry)
      throw new Refusal(
        `There are no notes at ${file}:${line}. For an index line, lock the file that it lists.`,
      );
    return lockOutput(await lockEntry({ store, file, section: entry.title }, options));
  },
};

export const unlock: Command = {
  usage: 'unlock <file[:line]>',
  summary: 'remove a lock and its deny rule',
  async run(options, argument) {
    return lockOutput(await unlockEntry(await lockedTarget(options, argument), options.stateDir));
  },
};

async function restore(target: LockTarget, { stateDir }: Options): Promise<CommandOutput> {
  const { plan, rules, outcome } = await restoreLock(target, stateDir);
  const { json, lines } = plan
    ? await applyRestoration(plan, stateDir)
    : { json: { version: 1, id: null, label: null, indexLines: 0, files: [] }, lines: [] };
  return { json: Object.assign({ rules }, json), lines: [...outcome.map(plain), ...lines] };
}

function lockOutput({ outcome, ...done }: LockResult): CommandOutput {
  return {
    json: { version: 1, ...done },
    lines: [...outcome.map(plain), ...done.problems.map((problem) => paint('yellow', problem))],
  };
}

/** Finds the lock that an argument names. A deleted section has no line, so a bare file name prefers it. */
async function lockedTarget(options: Options, argument: string): Promise<LockTarget> {
  const { name, line } = splitLine(argument);
  const [folders, all] = await Promise.all([storeFolders(options), locksIn(options.stateDir)]);
  const ofSubagents = all
    .map(({ store }) => store)
    .filter((store) => folders.looked.includes(dirname(store)));
  const locks = [...new Set([...folders.stores.map(({ path }) => path), ...ofSubagents])].flatMap((store) =>
    locksOn(store, all).map((one): Lock => ({ ...one, store })),
  );
  const { store, file } = findFile(name, folders, locks);
  if (!hasSections(file, layoutAt(store))) return { store, file, section: null };
  const text = bytesNow({ store, file })?.toString() ?? null;
  const own = locks.filter((one) => one.store === store && one.file === file);
  const gone = own.find((one) => currentTextOf(one, text) === null);
  const title = sectionSpans(text ?? '', file).find(
    (span) => line !== undefined && span.line <= line && line <= span.endLine,
  )?.title;
  // A deleted section is reported on line 1.
  const meant = own.find(({ section }) => section === title) ?? ((line ?? 1) === 1 ? gone : undefined);
  const [only, ...more] = meant ? [meant] : line === undefined ? own : [];
  if (!only) throw new Refusal(`There is no lock on ${argument}.`);
  if (more.length > 0)
    throw new Refusal(`Name a line, as in ${file}:LINE. There are locks on ${own.map(nameOf).join(', ')}.`);
  return only;
}
