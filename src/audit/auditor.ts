import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { locate, type Locations } from '../agents/claude-code/locate';
import type { StoreLocation } from '../agents/claude-code/paths';
import { ClaudeCodeSessions } from '../agents/claude-code/sessions';
import { Refusal } from '../history/refusal';
import { entriesOf } from '../memory/entries';
import { Tracer } from '../provenance/tracer';
import type { Gap } from '../transcript/event';
import { conversationAt, type Conversation } from './conversation';
import { reportOf, type Reading, type ReadStore } from './reading';
import type { Place, Report } from './report';
import type { AuditRequest, Scope } from './request';
import { spreadOf, type Selection, type Spread } from './spread';
import { readLocation } from './store-files';
import { MAX_TRACED_LENGTH, traceText, type TextTrace } from './text-trace';

interface Reader {
  /** What was read holds only for these stores. */
  readonly stores: readonly StoreLocation[];
  readonly sessions: ClaudeCodeSessions;
  readonly tracer: Tracer;
}

/** Audits the stores on disk. It blocks, and it remembers transcripts between calls, so keep one in a worker. */
export class Auditor {
  #reader: Reader | undefined;
  #originSessions: readonly string[] = [];

  constructor(private readonly machine = { home: homedir(), env: process.env }) {}

  /** By the transcripts alone, with nothing from the state folder. */
  audit(request: AuditRequest): Report {
    return reportOf(this.read(request), request);
  }

  /** Reads the stores. The transcripts are read when something first needs them. */
  read(request: Scope & Pick<AuditRequest, 'unsaved'>): Reading {
    const locations = this.#locate(request);
    const gaps: Gap[] = [];
    const stores = locations.stores
      .filter(({ path }) => isFolder(path))
      .map((store) => load(store, locations, request.unsaved ?? {}, gaps))
      .filter(({ kind, documents }) => kind === 'memory' || documents.length > 0);
    const { sessions, tracer } = this.#readerFor(locations);
    const entries = stores.flatMap((store) => store.entries);
    this.#originSessions = entries.flatMap(({ originSession }) => originSession ?? []);
    let isFresh = false;
    let trace: Reading['trace'] | undefined;
    const fresh = (): ClaudeCodeSessions => {
      if (!isFresh)
        sessions.refresh([...locations.ownFolders, ...locations.otherFolders], this.#originSessions);
      isFresh = true;
      return sessions;
    };
    return {
      locations,
      stores,
      sessions: fresh,
      trace: (statement) => {
        fresh();
        return (trace ??= tracer.over(stores))(statement);
      },
      gaps: () => [...gaps, ...(isFresh ? sessions.gaps : [])],
    };
  }

  /** Searches every session of the workspaces, whether or not they have memory. */
  trace(scope: Scope, text: string): TextTrace {
    if (text.trim() === '') throw new Refusal('There is no text to trace.');
    if (text.length > MAX_TRACED_LENGTH) {
      throw new Refusal(
        `The text is over the limit of ${MAX_TRACED_LENGTH} characters. Trace one sentence of it.`,
      );
    }
    const locations = this.#locate(scope);
    const { sessions } = this.#readerFor(locations);
    sessions.refresh([...locations.ownFolders, ...locations.otherFolders], this.#originSessions);
    return { ...traceText(text, sessions), gaps: sessions.gaps };
  }

  /** Where statements of the last report went. With `only`, just enough is read to find what grew from them. */
  spread(report: Report, selection: Selection, only?: 'writers'): Spread {
    return this.#reader
      ? spreadOf(report, selection, this.#reader.sessions, only)
      : { sessions: [], descendants: [] };
  }

  conversation(place: Place, statementText: string): Conversation {
    return conversationAt(place, statementText, this.#reader?.stores ?? []);
  }

  #locate({ workspaces, configDir, watch }: Scope): Locations {
    return locate({ ...this.machine, workspaces, configDir, watch });
  }

  #readerFor(locations: Locations): Reader {
    const { stores } = locations;
    if (this.#reader && JSON.stringify(this.#reader.stores) === JSON.stringify(stores)) {
      this.#reader.sessions.relocate(locations);
    } else {
      const sessions = new ClaudeCodeSessions(locations);
      this.#reader = { stores, sessions, tracer: new Tracer(sessions) };
    }
    return this.#reader;
  }
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

function load(
  location: StoreLocation,
  { stores }: Locations,
  unsaved: Readonly<Record<string, string>>,
  gaps: Gap[],
): ReadStore {
  const { path, label, globs } = location;
  const read = readLocation(location, stores);
  gaps.push(...read.gaps);
  const documents = read.files.map((file) => {
    const text = unsaved[join(path, file.file)];
    return { ...file, text: text ?? file.text, isUnsaved: text !== undefined };
  });
  return { path, label, kind: globs ? 'instructions' : 'memory', documents, entries: entriesOf(documents) };
}
