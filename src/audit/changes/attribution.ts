import { join } from 'node:path';
import { eventsOf } from '../../agents/registry';
import {
  droppedAndGained,
  sinceReview,
  type FileVersion,
  type StoreHistory,
} from '../../history/store-history';
import { saysAgain } from '../../language/comparison/likeness';
import { addTo } from '../../language/groups';
import { masked } from '../../language/secrets';
import { isRenamed, linesOnlyIn, sameContent, statementsOnlyIn } from '../../memory/content';
import { isIndexFile } from '../../memory/layout';
import { linksIn, resolverFor } from '../../memory/links';
import { statementKey } from '../../memory/statements';
import {
  lastMentionOf,
  messagesBefore,
  requestFor,
  requestsIn,
  type UserMessage,
} from '../../provenance/forget-requests';
import { explain, type FileStep } from '../../provenance/writers';
import type { Position } from '../../transcripts/event';
import { fileKeyOf } from '../../transcripts/file-states';
import type { JobRunner } from '../../transcripts/jobs';
import type { Transcripts, Write } from '../../transcripts/sessions';
import { digest } from '../../transcripts/stamp';
import { matchesGitHead } from './git-head';

/** Text that the user saved in the editor, or with null a file that they deleted there. */
export interface Save {
  readonly path: string;
  readonly text: string | null;
}

export interface AttributionInputs {
  readonly transcripts: Transcripts;
  readonly jobs: JobRunner;
  readonly saved: readonly Save[];
  readonly mayRunGit: boolean;
  /** The ids of the versions that this audit recorded. */
  readonly fresh: ReadonlySet<string>;
}

type Amendment = Partial<FileVersion> & Pick<FileVersion, 'id'>;

/** Another window may see a save before the one that made it. After this long, matching text no longer proves who saved it. */
const SAVE_NOTICE_MS = 30_000;

/** Finds the writers of versions that have none yet. A write may reach the transcript well after the file changed. */
export class Attribution {
  readonly #history: StoreHistory;
  /** How many writes each unexplained version was last tried with. */
  readonly #tried = new Map<string, number>();

  constructor(history: StoreHistory) {
    this.#history = history;
  }

  async amendments(inputs: AttributionInputs): Promise<Amendment[]> {
    const open = [...this.#history.files].filter(
      ([, versions]) =>
        versions.some((version) => inputs.fresh.has(version.id)) ||
        sinceReview(versions).later.some(isUnexplained),
    );
    if (open.length === 0) return [];
    const writes = writesByFile(inputs.transcripts, this.#history.store);
    const asked = new Map(
      [...this.#history.files].flatMap(([file, versions]) => {
        const last = versions.at(-1);
        return last?.asked && !last.hash ? [[file, last.asked] as const] : [];
      }),
    );
    // Removing an index line counts as requested if deleting its entry was, so entries come first.
    const { layout } = this.#history;
    open.sort(([a], [b]) => Number(isIndexFile(a, layout)) - Number(isIndexFile(b, layout)));
    const amendments: Amendment[] = [];
    for (const [file, versions] of open)
      amendments.push(...(await this.#ofFile(versions, writes.get(fileKeyOf(file)) ?? [], inputs, asked)));
    return amendments;
  }

  async #ofFile(
    versions: readonly FileVersion[],
    writes: readonly Write[],
    inputs: AttributionInputs,
    asked: Map<string, Position>,
  ): Promise<Amendment[]> {
    const unreviewed = new Set(sinceReview(versions).later);
    let reached: Position | undefined;
    const amendments: Amendment[] = [];
    for (const [at, version] of versions.entries()) {
      const { id, writer } = version;
      let found: Partial<FileVersion> | undefined;
      if (writer === 'baseline' && inputs.fresh.has(id)) {
        const last = writes.at(-1);
        found = last && { written: last.at };
      } else if (unreviewed.has(version) && isUnexplained(version) && !version.unread) {
        const isLast = at === versions.length - 1;
        found = await this.#writerOf(
          versions.slice(0, at),
          version,
          isLast,
          writesAfter(writes, reached),
          inputs,
          asked,
        );
      }
      reached = found?.written ?? version.written ?? reached;
      if (found) amendments.push({ id, ...found });
    }
    return amendments;
  }

  async #writerOf(
    earlier: readonly FileVersion[],
    version: FileVersion,
    isLast: boolean,
    writes: readonly Write[],
    { transcripts, jobs, saved, mayRunGit, fresh }: AttributionInputs,
    asked: Map<string, Position>,
  ): Promise<Partial<FileVersion> | undefined> {
    const { id, file, time } = version;
    const { store, layout } = this.#history;
    const isRecent = isLast && Date.now() - Date.parse(time) < SAVE_NOTICE_MS;
    const saves = isRecent ? saved.filter(({ path }) => path === join(store, file)) : [];
    const isUntried = writes.length !== (this.#tried.get(id) ?? 0);
    if (!isUntried && saves.length === 0 && !fresh.has(id)) return undefined;

    const step = {
      file,
      layout,
      before: this.#history.textOf(earlier.at(-1)),
      after: this.#history.textOf(version),
    };
    const found = explain(step, writes);
    // A search that is cancelled while it reads the user's messages must be tried again.
    if (!found?.isWhole) this.#tried.set(id, writes.length);
    const isSaved = saves.some(({ text }) => sameContent(text, step.after, layout));
    if (found?.isWhole && !(isSaved && found.call.at.isInferred)) {
      const messagesAt = messageReader(transcripts, jobs);
      const request = await askedFor(step, () => messagesAt(found.call), asked);
      if (request && step.after === null) asked.set(file, request);
      const intent = request
        ? { asked: request, ...droppedAndGained(step.before, step.after) }
        : { mentioned: await mentionsOf(step, writes.slice(0, writes.indexOf(found.call) + 1), messagesAt) };
      return { writer: 'agent', written: found.call.at, ...intent };
    }
    if (isSaved) return { writer: 'person', ...droppedAndGained(step.before, step.after) };
    // The agent may have changed the file on a branch that has only now been checked out again.
    const left = earlier.findLast(({ writer }, at) => writer !== 'git' && earlier[at + 1]?.writer === 'git');
    const resumed =
      left && earlier.at(-1)?.writer === 'git'
        ? explain({ ...step, before: this.#history.textOf(left) }, writes)
        : undefined;
    if (left && resumed?.isWhole && resumed.addsLines)
      return { writer: 'agent', written: resumed.call.at, follows: left.id };
    // A commit does not make the agent's lines reviewed.
    if (fresh.has(id) && mayRunGit && !found?.addsLines && (await matchesGitHead(store, file, step.after)))
      return { writer: 'git', gained: droppedAndGained(step.before, step.after).gained };
    // The agent's version is back, as after `git stash pop`.
    if (left?.writer === 'agent' && left.hash === version.hash && !left.asked)
      return { writer: 'agent', written: left.written };
    return found && found.call.at.record !== version.written?.record
      ? {
          writer: 'partly-agent',
          written: found.call.at,
          agentText: found.replayed && masked(found.replayed),
        }
      : undefined;
  }
}

export function isUnexplained({ writer }: FileVersion): boolean {
  return writer === 'none' || writer === 'partly-agent';
}

function writesByFile({ writes }: Transcripts, store: string): Map<string, Write[]> {
  const byFile = new Map<string, Write[]>();
  for (const write of writes.filter((one) => one.store === store && !one.isUncertain)) {
    const { file, operation } = write;
    for (const name of operation.kind === 'move' ? [file, operation.from] : [file])
      addTo(byFile, fileKeyOf(name), write);
  }
  return byFile;
}

/** The writes after `reached`. They are found by position, or by time once its transcript has been deleted. */
export function writesAfter(writes: readonly Write[], reached: Position | undefined): readonly Write[] {
  if (!reached) return writes;
  const last = writes.findLastIndex(({ at }) =>
    reached.record === null
      ? at.transcript === reached.transcript && at.line === reached.line
      : at.record === reached.record,
  );
  return last < 0 ? writes.filter(({ at }) => at.time > reached.time) : writes.slice(last + 1);
}

/** Where the user asked for a change that only deletes, if they asked for all of it. `gone` are the entries that they asked to have deleted. */
async function askedFor(
  { file, layout, before, after }: FileStep,
  messages: () => Promise<UserMessage[]>,
  gone: ReadonlyMap<string, Position>,
): Promise<Position | undefined> {
  const removed = statementsOnlyIn(before, after).map(({ text }) => text);
  if (removed.length === 0 || linesOnlyIn(after, before, layout).length > 0) return undefined;
  if (after !== null && isRenamed(before, after, layout)) return undefined;
  const requests = requestsIn(await messages());
  if (after === null) return requestFor([file, ...removed].join('\n'), requests)?.at;
  const resolve = resolverFor([...gone.keys()]);
  const places = removed.map(
    (text) => gone.get(linksIn(text, file, resolve)[0]?.file ?? '') ?? requestFor(text, requests)?.at,
  );
  return places.includes(undefined) ? undefined : places[0];
}

/** Reads the user's last messages before a call, once for each call. */
function messageReader(transcripts: Transcripts, jobs: JobRunner): (call: Write) => Promise<UserMessage[]> {
  const read = new Map<Write, UserMessage[]>();
  return async (call) => {
    const session = transcripts.sessions.get(call.at.session);
    if (session && !read.has(call))
      read.set(
        call,
        await messagesBefore(eventsOf(transcripts.withContext(session), jobs.checkCancelled), call.at),
      );
    return read.get(call) ?? [];
  };
}

/** When the user mentioned each removed statement, just before the call that did so. */
async function mentionsOf(
  { before, after }: FileStep,
  writes: readonly Write[],
  messagesAt: (call: Write) => Promise<UserMessage[]>,
): Promise<FileVersion['mentioned']> {
  const added = statementsOnlyIn(after, before);
  const mentions: [string, number][] = [];
  for (const { text } of statementsOnlyIn(before, after)) {
    // Most edits only reword, and need no transcript read.
    if (added.some((one) => saysAgain(one.text, text))) continue;
    const key = statementKey(text);
    const call = writes.findLast((one) => one.before === undefined || statementKey(one.before).includes(key));
    const mention = call && lastMentionOf(text, await messagesAt(call));
    if (mention) mentions.push([digest(key), mention.time]);
  }
  return mentions.length > 0 ? Object.fromEntries(mentions) : undefined;
}
