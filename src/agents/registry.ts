// The one place that imports an adapter. The rest of Memblame asks all agents at once, through these functions.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import type { Layout } from '../memory/layout';
import type { Event, ToolKind, Message } from '../transcripts/event';
import type { CheckCancelled } from '../transcripts/jobs';
import type { Bookmark, OnGap, Session, Transcripts } from '../transcripts/sessions';
import type {
  Agent,
  Excerpt,
  FoundStore,
  LocateOptions,
  Locations,
  Machine,
  RecordPlace,
  StoreLocation,
} from './agent';
import { claudeCode } from './claude-code';
import { LAYOUT as CLAUDE_CODE_LAYOUT } from './claude-code/layout';
import { toolKindOf } from './claude-code/tool-kinds';
import { codex } from './codex';
import { gemini } from './gemini';
import { managedAgents } from './managed-agents';
import type { Note, NoteScope, StoreContent } from './notes';
import { openClaw } from './openclaw';

export const AGENTS: readonly Agent[] = [claudeCode, codex, openClaw, gemini];
export const DREAM_SERVICE = managedAgents;

/** The owner of a config folder that is given with no agent, and of a store that no other agent claims. */
export const DEFAULT_AGENT = claudeCode;

export type AgentChoice = Pick<LocateOptions, 'agent' | 'configDir'>;

export function agentById(id: string): Agent {
  const agent = AGENTS.find((one) => one.id === id);
  if (!agent) throw new Error(`No agent has the id "${id}".`);
  return agent;
}

/** The chosen agent, or else Claude Code and every other agent that has a folder on this machine. */
export function agentsIn(choice: AgentChoice, machine = thisMachine()): Agent[] {
  if (choice.agent !== undefined) return [agentById(choice.agent)];
  return AGENTS.filter((agent) => agent === DEFAULT_AGENT || existsSync(configDirOf(agent, choice, machine)));
}

/** The agent's own folder, unless the choice gives it another. */
export function configDirOf(agent: Agent, choice: AgentChoice, { home, env } = thisMachine()): string {
  return agent.configDir({ ...optionsFor(agent, choice), home, env });
}

/** Narrows a choice to one agent, which keeps the config folder only if that is its own. */
export function optionsFor<T extends AgentChoice>({ id }: Agent, options: T): T {
  const isOwn = id === (options.agent ?? DEFAULT_AGENT.id);
  return { ...options, agent: id, configDir: isOwn ? options.configDir : undefined };
}

/** The agent that claims a folder as its store. Claude Code claims none, since a setting can move its memory anywhere. */
export function agentAt(folder: string): Agent | undefined {
  return AGENTS.find((agent) => agent.layoutAt?.(folder));
}

export function agentIdAt(folder: string): string {
  return (agentAt(folder) ?? DEFAULT_AGENT).id;
}

/** The agent that wrote a transcript, even if the file is gone. */
export function agentOf(transcript: string): Agent | undefined {
  return AGENTS.find((agent) => agent.sessionOf(transcript) !== undefined);
}

export function notesIn(store: StoreContent, scope?: NoteScope): Note[] {
  return agentAt(store.path)?.notesIn?.(store, scope) ?? [];
}

export function thisMachine(): Machine {
  return { home: homedir(), env: process.env };
}

export function locate(options: LocateOptions): Locations {
  const all = agentsIn(options, options).map((agent): Locations => {
    const own = agent.locate(optionsFor(agent, options));
    return {
      ...own,
      stores: own.stores.map((store) => ({ ...store, agent: agent.id, agentName: agent.name })),
    };
  });
  const joined = <T>(pick: (one: Locations) => readonly T[]): T[] => all.flatMap(pick);
  const { home, workspaces } = all[0] ?? options;
  return {
    home,
    workspaces,
    stores: mergeStores(joined(({ stores }) => stores)),
    looked: joined(({ looked }) => looked),
    transcriptFolders: joined(({ transcriptFolders }) => transcriptFolders),
    promptFiles: joined(({ promptFiles }) => promptFiles),
    gaps: joined(({ gaps }) => gaps),
    notices: joined(({ notices }) => notices),
    explain: () => joined((one) => one.explain()),
    likelyCauses: () => joined((one) => one.likelyCauses()),
    prompts() {
      const lists = all.map((one) => one.prompts());
      return {
        prompts: interleaveByTime(
          lists.map(({ prompts }) => prompts),
          ({ at }) => at.time,
        ),
        gaps: lists.flatMap(({ gaps }) => gaps),
      };
    },
    async readTranscripts(how) {
      const read: Transcripts[] = [];
      for (const one of all) read.push(await one.readTranscripts(how));
      return { ...joinTranscripts(read), promptHistory: () => all.flatMap((one) => one.prompts().prompts) };
    },
  };
}

/** A folder that no agent claims has Claude Code's layout, because a setting can move its memory anywhere. */
export function layoutAt(folder: string): Layout {
  return AGENTS.flatMap((agent) => agent.layoutAt?.(folder) ?? [])[0] ?? CLAUDE_CODE_LAYOUT;
}

/** For evidence stored by release 0.1.0, which has only a tool's name. That release supported only Claude Code. */
export function legacyToolKind(name: string): ToolKind {
  return toolKindOf(name);
}

/** The folders in which an agent may load any file as memory. */
export function memoryFolders({ stores, looked }: Pick<Locations, 'stores' | 'looked'>): string[] {
  return [...stores.flatMap(({ path, globs }) => (globs ? [] : path)), ...looked];
}

export function allStores(options: LocateOptions): FoundStore[] {
  return agentsIn(options, options).flatMap((agent) =>
    (agent.allStores?.(optionsFor(agent, options)) ?? []).map((store) => ({ ...store, agent: agent.id })),
  );
}

/** The rules in an agent's settings file that keep it from changing locked files. */
export function lockRulesAt(settingsFile: string): unknown[] {
  return AGENTS.flatMap((agent) => agent.locks?.rulesAt(settingsFile) ?? []);
}

export async function* eventsOf(
  session: Session,
  checkCancelled: CheckCancelled,
  onGap?: OnGap,
): AsyncGenerator<Event, void> {
  const events = session.events ?? agentById(session.agent).events(session, onGap);
  for await (const event of events) {
    await checkCancelled();
    yield event;
  }
}

/** The messages that the user typed in a session, in order of time. */
export async function* typedMessagesOf(
  session: Session,
  checkCancelled: CheckCancelled,
  bookmark: Bookmark = {},
): AsyncGenerator<Message, void> {
  for await (const message of exchangesOf(session, checkCancelled, bookmark))
    if (message.author === 'user' && !message.messageKind) yield message;
}

/** All that the user typed, chose or approved, and at least the model's last reply before each. */
export async function* exchangesOf(
  session: Session,
  checkCancelled: CheckCancelled,
  bookmark: Bookmark = {},
): AsyncGenerator<Message, void> {
  const typed = AGENTS.find(({ id }) => id === session.agent)?.typedEvents?.(session, bookmark);
  for await (const event of session.events ?? typed ?? eventsOf(session, checkCancelled)) {
    await checkCancelled();
    if (event.kind !== 'message') continue;
    if (event.author === 'user' || event.messageKind === 'reply') yield event;
  }
}

/** The id of the session that a transcript belongs to. A transcript that no agent recognises is its own session. */
export function sessionOf(transcript: string): string {
  return AGENTS.flatMap((agent) => agent.sessionOf(transcript) ?? [])[0] ?? transcript;
}

/** Asks only the agent that owns the transcript, since another might misread the line as one of its own records. */
export async function openPlace(
  place: RecordPlace,
  stores: readonly StoreLocation[],
): Promise<Excerpt | undefined> {
  return agentOf(place.transcript)?.open(place, stores);
}

/** Several agents may load instruction files from one folder. It is then one store, with the files of them all. */
function mergeStores(stores: readonly StoreLocation[]): StoreLocation[] {
  const byPath = new Map<string, StoreLocation>();
  for (const store of stores) {
    const first = byPath.get(store.path);
    // An agent's own workspace may also be the open project.
    if (!first || (first.globs && !store.globs)) byPath.set(store.path, store);
    else if (first.globs && store.globs)
      byPath.set(store.path, {
        ...first,
        globs: [...new Set([...first.globs, ...store.globs])],
        futureGlobs: [...new Set([...(first.futureGlobs ?? []), ...(store.futureGlobs ?? [])])],
      });
  }
  // Memory comes before instruction files, whichever agent it belongs to.
  return [...byPath.values()].sort((a, b) => Number(Boolean(a.globs)) - Number(Boolean(b.globs)));
}

/** Interleaves the agents' lists by time. Each keeps its own order, even where a clock went backwards. */
function interleaveByTime<T>(lists: readonly (readonly T[])[], timeOf: (item: T) => number): T[] {
  return lists
    .flatMap((list) => {
      let time = 0;
      return list.map((item) => ({ item, time: (time = Math.max(time, timeOf(item))) }));
    })
    .sort((a, b) => a.time - b.time)
    .map(({ item }) => item);
}

function joinTranscripts(all: readonly Transcripts[]): Transcripts {
  const sessions = all.map((one) => [...one.sessions]);
  const writes = all.map((one) => one.writes);
  const documentWrites = all.map((one) => one.documentWrites);
  return {
    sessions: new Map(interleaveByTime(sessions, ([, { end }]) => end)),
    writes: interleaveByTime(writes, ({ at }) => at.time),
    reads: all.flatMap(({ reads = [] }) => reads),
    documentWrites: interleaveByTime(documentWrites, ({ at }) => at.time),
    gaps: all.flatMap(({ gaps }) => gaps),
    withContext: (session) =>
      all.find((one) => one.sessions.has(session.id))?.withContext(session) ?? session,
  };
}
