// Background extraction has no transcript. Its session only records which files it saved, so their text comes from disk.
import { lstatSync } from 'node:fs';
import { basename, join } from 'node:path';
import { groupBy } from '../../language/groups';
import { linesOf } from '../../memory/document';
import { frontmatterOf } from '../../memory/frontmatter';
import { indexFileOf } from '../../memory/layout';
import { textAt } from '../../transcripts/disk';
import { list, string, type Json } from '../../transcripts/json';
import { textWrittenBy, type Operation, type Write } from '../../transcripts/sessions';
import { LAYOUT } from './layout';
import type { BackgroundSave } from './transcript-index';

/** The record follows the save. This allows for file systems that round times up. */
const CLOCK_SLACK_MS = 2000;
const NO_CHANGE: Operation = { kind: 'append', text: '' };

/** The files that a record says extraction saved. A dream's record has a `verb`, and is left to the review of rewrites. */
export function savedInBackground({ type, subtype, verb, writtenPaths }: Json): string[] {
  if (type !== 'system' || subtype !== 'memory_saved' || verb !== undefined) return [];
  return list(writtenPaths).flatMap((path) => string(path) ?? []);
}

/** Adds the writes of background extraction to those of calls. Both lists, and the result, are oldest first. */
export function withBackgroundSaves(calls: readonly Write[], saves: readonly BackgroundSave[]): Write[] {
  const keyOf = ({ store, file }: Pick<Write, 'store' | 'file'>): string => join(store, file);
  const callsTo = groupBy(saves.length > 0 ? calls : [], keyOf);
  const indexLinesIn = new Map(
    [...new Set(saves.map(({ store }) => store))].map((store) => {
      const path = join(store, indexFileOf(LAYOUT));
      const byCalls = new Set(
        callsTo.get(path)?.flatMap(({ operation }) => linesOf(textWrittenBy(operation))),
      );
      return [store, linesOf(textAt(path) ?? '').filter((line) => !byCalls.has(line))];
    }),
  );
  const added = [...groupBy(saves, keyOf)].flatMap(([path, own]) => {
    const first = own[0] as BackgroundSave;
    // The record leaves out the index, in which the same run lists a new file.
    const listing = indexLinesIn.get(first.store)?.find((line) => line.includes(`](${first.file})`));
    const listed = { ...first, file: indexFileOf(LAYOUT) };
    return [
      ...writesTo(path, own, callsTo.get(path) ?? []),
      ...(listing ? [writeOf(listed, { kind: 'append', text: `\n${listing}\n` })] : []),
    ];
  });
  return mergedByTime(
    calls,
    added.sort((a, b) => a.at.time - b.at.time),
  );
}

/** Of the saves between two calls, only the last one's result is known: the next call read it, or it is on disk. */
function writesTo(path: string, saves: readonly BackgroundSave[], calls: readonly Write[]): Write[] {
  const byNextCall = groupBy(saves, (save) => calls.find(({ at }) => at.time > save.at.time));
  return [...byNextCall].flatMap(([next, runs]) => {
    const last = runs.at(-1) as BackgroundSave;
    const text = next ? next.before : textAt(path);
    if (text === undefined) return [];
    const sessions = [...new Set(runs.map(({ at }) => at.session))];
    const write: Write = {
      ...writeOf(last, { kind: 'write', text }),
      sessionsRead: sessions.length > 1 ? sessions : undefined,
      runs: runs.map(({ at }) => at),
      isUncertain: saves.length + calls.length > 1 || !isAsCreated(path, text, last),
    };
    // Every record makes a write, so that a new one changes the count by which caches tell that nothing has changed.
    return [...runs.slice(0, -1).map((run) => writeOf(run, NO_CHANGE)), write];
  });
}

function writeOf({ store, file, at }: BackgroundSave, operation: Operation): Write {
  return { store, file, at, amendedAt: undefined, before: undefined, operation, isUncertain: true };
}

/** Whether the file names the session of this save as its origin, and has not changed since. */
function isAsCreated(path: string, text: string, { at }: BackgroundSave): boolean {
  const origin = frontmatterOf(linesOf(text))?.fields.get(LAYOUT.originField ?? '')?.value;
  const modified = lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
  return origin === basename(at.session, '.jsonl') && modified <= at.time + CLOCK_SLACK_MS;
}

/** Keeps the order of `calls`, whose times may go backwards within a transcript. */
function mergedByTime(calls: readonly Write[], others: readonly Write[]): Write[] {
  let next = 0;
  const merged = calls.flatMap((call) => {
    const from = next;
    while ((others[next]?.at.time ?? Infinity) < call.at.time) next++;
    return [...others.slice(from, next), call];
  });
  return [...merged, ...others.slice(next)];
}
