// OpenClaw itself copies messages into memory: dreaming promotes some, and a reset saves the last few. No transcript
// records that, so each copy becomes the write of a job that read the session.
import { join } from 'node:path';
import fastGlob from 'fast-glob';
import { groupBy } from '../../language/groups';
import { linesOf } from '../../memory/document';
import { singleSpaced } from '../../memory/promotions';
import { parseMemory, type ParsedStatement } from '../../memory/statements';
import type { Cache } from '../../transcripts/cache';
import { textAt } from '../../transcripts/disk';
import type { Event, Position } from '../../transcripts/event';
import type { CheckCancelled } from '../../transcripts/jobs';
import type { Write } from '../../transcripts/sessions';
import { digestOf } from '../../transcripts/stamp';

interface Copy {
  readonly store: string;
  readonly file: string;
  readonly sessionId: string;
  /** Each as it stands in the file, and the words that were said. */
  readonly turns: readonly { readonly lines: string; readonly words: string }[];
}

/** A transcript in which copied messages can be looked up. */
export interface QuotedSession {
  readonly transcript: string;
  readonly generation: string;
  /** The id of the session that it is searched with. */
  readonly session: string;
  events(): Promise<Iterable<Event>>;
}

interface FoundTurn {
  readonly at: Position;
  readonly isUsers: boolean;
}

const KIND = 'openclaw-turns-index';
const CORPUS = /^memory\/\.dreams\/session-corpus\/[\w-]+\.(?:txt|md)$/;
const TURN_REFERENCE = /\[([\w-]+)\/sessions\/(?:[\w-]+\/)?([\w-]+)[^\s#\]]*#L\d+\]/;
const SPEAKER = /^(?:user|assistant): /i;

/** The agent and the session of a message that dreaming promoted. */
export function promotedTurnOf(
  store: string,
  { citation }: ParsedStatement,
  line: string,
): { agentId: string; sessionId: string } | undefined {
  if (!citation || !CORPUS.test(citation.file)) return undefined;
  const inCorpus = (): string => linesOf(textAt(join(store, citation.file)) ?? '')[citation.line - 1] ?? '';
  const [, agentId, sessionId] = TURN_REFERENCE.exec(line) ?? TURN_REFERENCE.exec(inCorpus()) ?? [];
  return agentId && sessionId ? { agentId, sessionId } : undefined;
}

/** A turn that its session does not have gets no write, since someone may have typed it into the file. */
export async function writesOfQuotedTurns(
  stores: readonly string[],
  sessionWith: (id: string) => QuotedSession | undefined,
  cache: Cache,
  checkCancelled: CheckCancelled,
): Promise<Write[]> {
  const copies = stores.flatMap((store) => [...promotedIn(store), ...excerptsIn(store)]);
  const writes: Write[] = [];
  const used: string[] = [];
  for (const [sessionId, own] of groupBy(copies, (copy) => copy.sessionId)) {
    const source = sessionWith(sessionId);
    if (!source) continue;
    used.push(source.transcript);
    const wanted = own.flatMap(({ turns }) => turns.map(({ words }) => words));
    const places = await placesOf(wanted, source, cache, checkCancelled);
    for (const { store, file, turns } of own) {
      const found = turns.flatMap(({ lines, words }) => {
        const place = places.get(digestOf(words));
        return place ? { ...place, lines } : [];
      });
      for (const [isUsers, alike] of groupBy(found, (turn) => turn.isUsers)) {
        const { at } = alike.reduce((a, b) => (b.at.line > a.at.line ? b : a));
        writes.push({
          store,
          file,
          at: { ...at, session: source.session, isInferred: true },
          sessionsRead: [source.session],
          amendedAt: undefined,
          before: undefined,
          // A blank line after each turn keeps it from running into the next.
          operation: { kind: 'append', text: alike.map(({ lines }) => `\n${lines}\n`).join('') },
          // The user's own message is never the model's, even if it is a question and so supports nothing.
          isUncertain: isUsers,
        });
      }
    }
  }
  cache.keepOnly(KIND, used);
  return writes;
}

function promotedIn(store: string): Copy[] {
  const file = 'MEMORY.md';
  const { statements, lines } = parseMemory(textAt(join(store, file)) ?? '');
  return statements.flatMap((statement) => {
    const line = lines[statement.line - 1] ?? '';
    const turn = promotedTurnOf(store, statement, line);
    return turn ? { store, file, ...turn, turns: [{ lines: line, words: wordsOf(statement.text) }] } : [];
  });
}

function excerptsIn(store: string): Copy[] {
  return fastGlob.sync('memory/????-??-??-*.md', { cwd: store, suppressErrors: true }).flatMap((file) => {
    const text = linesOf(textAt(join(store, file)) ?? '').join('\n');
    const sessionId = /^- \*\*Session ID\*\*: ([\w-]+)/m.exec(text)?.[1];
    const turns = text
      .split(/^(?=(?:user|assistant): )/m)
      .slice(1)
      // A message in quotation marks is one line. What follows it was added later.
      .map((turn) => /^\w+: ".*"$/m.exec(turn)?.[0] ?? turn.trimEnd())
      .map((lines) => ({ lines, words: wordsOf(lines) }));
    return sessionId ? { store, file, sessionId, turns } : [];
  });
}

function wordsOf(turn: string): string {
  const text = turn.replace(SPEAKER, '');
  try {
    if (text.startsWith('"')) return singleSpaced(String(JSON.parse(text)));
  } catch {
    // The message itself began with a quotation mark.
  }
  return singleSpaced(text).replace(/(?:\.\.\.|…)$/, '');
}

/** The first message with each text, by the text's digest. A copied message is never added later, so a miss is cached too. */
async function placesOf(
  texts: readonly string[],
  source: QuotedSession,
  cache: Cache,
  checkCancelled: CheckCancelled,
): Promise<Map<string, FoundTurn | undefined>> {
  const { transcript, generation } = source;
  const known = cache.get(KIND, transcript) as
    { generation: string; places: Map<string, FoundTurn | undefined> } | undefined;
  const places = new Map(known?.generation === generation ? known.places : []);
  const open = new Set(texts.filter((text) => text !== '' && !places.has(digestOf(text))));
  if (open.size === 0) return places;
  let isWhole = true;
  for (const text of open) places.set(digestOf(text), undefined);
  for (const event of await source.events()) {
    await checkCancelled();
    isWhole &&= event.kind !== 'unreadable' || event.cause !== 'damaged';
    if (event.kind !== 'message' || event.tool !== undefined || event.author === 'client') continue;
    const said = singleSpaced(event.text);
    for (const text of open)
      if (said.includes(text) && open.delete(text))
        places.set(digestOf(text), { at: event.at, isUsers: event.author === 'user' });
    if (open.size === 0) break;
  }
  if (isWhole || open.size === 0)
    cache.put(KIND, transcript, {
      value: { generation, places },
      sources: [transcript],
      containsText: false,
    });
  return places;
}
