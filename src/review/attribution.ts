import { join } from 'node:path';
import { sinceReview, willed, type FileVersion, type StoreHistory } from '../history/store-history';
import { isRenamed, linesOnlyIn, sameContent, statementsOnlyIn } from '../memory/content';
import { isIndexFile } from '../memory/document';
import { linksIn, resolverFor } from '../memory/links';
import { requestFor, requestsBefore } from '../provenance/asked';
import { explain, type Step } from '../provenance/writers';
import type { Position } from '../transcript/event';
import type { FileChange, Sessions } from '../transcript/sessions';
import { isAsInHead } from './git-head';

/** Text that the person saved in the editor, or with null a file that they deleted there. */
export interface Save {
  readonly path: string;
  readonly text: string | null;
}

export interface Witnesses {
  readonly sessions: () => Sessions;
  readonly saved: readonly Save[];
  readonly mayRunGit: boolean;
  /** The versions that this look recorded. */
  readonly fresh: ReadonlySet<string>;
}

type Amendment = Partial<FileVersion> & Pick<FileVersion, 'id'>;

/** Another window may see a save before the one that made it. Later than this, the same text is no proof. */
const SAVE_NOTICE_MS = 30_000;

/** Finds the writers of versions that have none yet. A transcript line can come well after its file. */
export class Attribution {
  readonly #history: StoreHistory;
  /** How many calls each unexplained version was last tried with. */
  readonly #tried = new Map<string, number>();

  constructor(history: StoreHistory) {
    this.#history = history;
  }

  amendments(witnesses: Witnesses): Amendment[] {
    const open = [...this.#history.files].filter(
      ([, versions]) =>
        versions.some((version) => witnesses.fresh.has(version.id)) ||
        sinceReview(versions).later.some(isOpen),
    );
    if (open.length === 0) return [];
    const calls = callsByFile(witnesses.sessions(), this.#history.store);
    const asked = new Map(
      [...this.#history.files].flatMap(([file, versions]) => {
        const last = versions.at(-1);
        return last?.asked && !last.hash ? [[file, last.asked] as const] : [];
      }),
    );
    // An index line goes with its entry, so the entries are settled first.
    return open
      .sort(([a], [b]) => Number(isIndexFile(a)) - Number(isIndexFile(b)))
      .flatMap(([file, versions]) => this.#ofFile(versions, calls.get(folded(file)) ?? [], witnesses, asked));
  }

  #ofFile(
    versions: readonly FileVersion[],
    calls: readonly FileChange[],
    witnesses: Witnesses,
    asked: Map<string, Position>,
  ): Amendment[] {
    const unreviewed = new Set(sinceReview(versions).later);
    let reached: Position | undefined;
    return versions.flatMap((version, at) => {
      const { id, writer } = version;
      let found: Partial<FileVersion> | undefined;
      if (writer === 'baseline' && witnesses.fresh.has(id)) {
        const last = calls.at(-1);
        found = last && { written: last.at };
      } else if (unreviewed.has(version) && isOpen(version) && !version.unread) {
        const isLast = at === versions.length - 1;
        found = this.#writerOf(
          versions[at - 1],
          version,
          isLast,
          callsAfter(calls, reached),
          witnesses,
          asked,
        );
      }
      reached = found?.written ?? version.written ?? reached;
      return found ? { id, ...found } : [];
    });
  }

  #writerOf(
    previous: FileVersion | undefined,
    version: FileVersion,
    isLast: boolean,
    calls: readonly FileChange[],
    { sessions, saved, mayRunGit, fresh }: Witnesses,
    asked: Map<string, Position>,
  ): Partial<FileVersion> | undefined {
    const { id, file, time } = version;
    const { store } = this.#history;
    const isRecent = isLast && Date.now() - Date.parse(time) < SAVE_NOTICE_MS;
    const saves = isRecent ? saved.filter(({ path }) => path === join(store, file)) : [];
    const isUntried = calls.length !== (this.#tried.get(id) ?? 0);
    if (!isUntried && saves.length === 0 && !fresh.has(id)) return undefined;
    this.#tried.set(id, calls.length);

    const step = { file, before: this.#history.textOf(previous), after: this.#history.textOf(version) };
    const found = explain(step, calls);
    if (found?.isWhole) {
      const request = askedFor(step, found.call.at, sessions(), asked);
      if (request && step.after === null) asked.set(file, request);
      const will = request && { asked: request, ...willed(step.before, step.after) };
      return { writer: 'agent', written: found.call.at, ...will };
    }
    if (saves.some(({ text }) => sameContent(text, step.after)))
      return { writer: 'person', ...willed(step.before, step.after) };
    if (fresh.has(id) && mayRunGit && isAsInHead(store, file, step.after))
      return { writer: 'git', gained: willed(step.before, step.after).gained };
    return found && found.call.at.record !== version.written?.record
      ? { writer: 'partly-agent', written: found.call.at }
      : undefined;
  }
}

export function isOpen({ writer }: FileVersion): boolean {
  return writer === 'none' || writer === 'partly-agent';
}

function folded(file: string): string {
  return file.normalize('NFC').toLowerCase();
}

function callsByFile(sessions: Sessions, store: string): Map<string, FileChange[]> {
  const byFile = new Map<string, FileChange[]>();
  for (const call of sessions.changes().filter((change) => change.store === store)) {
    const { file, operation } = call;
    for (const name of (operation.kind === 'move' ? [file, operation.from] : [file]).map(folded)) {
      if (!byFile.has(name)) byFile.set(name, []);
      byFile.get(name)?.push(call);
    }
  }
  return byFile;
}

/** By its place among the calls while its transcript is there, and by time once that is swept. */
export function callsAfter(
  calls: readonly FileChange[],
  reached: Position | undefined,
): readonly FileChange[] {
  if (!reached) return calls;
  const last = calls.findLastIndex(({ at }) =>
    reached.record === null
      ? at.transcript === reached.transcript && at.line === reached.line
      : at.record === reached.record,
  );
  return last < 0 ? calls.filter(({ at }) => at.time > reached.time) : calls.slice(last + 1);
}

/** Where the person asked for all that a step did, if it only deletes. `gone` are the entries that they asked to have deleted. */
function askedFor(
  { file, before, after }: Step,
  call: Position,
  sessions: Sessions,
  gone: ReadonlyMap<string, Position>,
): Position | undefined {
  const removed = statementsOnlyIn(before, after).map(({ text }) => text);
  if (removed.length === 0 || linesOnlyIn(after, before).length > 0) return undefined;
  if (after !== null && isRenamed(before, after)) return undefined;
  const requests = requestsBefore(sessions.eventsOf(call.session), call);
  if (after === null) return requestFor([file, ...removed].join('\n'), requests)?.at;
  const resolve = resolverFor([...gone.keys()]);
  const places = removed.map(
    (text) => gone.get(linksIn(text, file, resolve)[0]?.file ?? '') ?? requestFor(text, requests)?.at,
  );
  return places.includes(undefined) ? undefined : places[0];
}
