import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { expandHome, locate, type Locations } from '../agents/claude-code/locate';
import type { StoreLocation } from '../agents/claude-code/paths';
import { ClaudeCodeSessions } from '../agents/claude-code/sessions';
import { Refusal } from '../history/refusal';
import { entriesOf } from '../memory/entries';
import { Tracer } from '../provenance/tracer';
import type { Gap } from '../transcript/event';
import { auditStores, type StoreDocuments } from './audit';
import { conversationAt, type Conversation } from './conversation';
import type { Place, Report } from './report';
import type { AuditRequest, Scope } from './request';
import { spreadOf, type Selection, type Spread } from './spread';
import { readStore } from './store-files';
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

  audit(request: AuditRequest): Report {
    const locations = this.#locate(request);
    const gaps: Gap[] = [];
    const stores = locations.stores
      .filter(({ path }) => isFolder(path))
      .map((store) => load(store, request, gaps));
    const { sessions, tracer } = this.#readerFor(locations);
    const entries = stores.flatMap((store) => store.entries);
    const folders = entries.length > 0 ? [...locations.ownFolders, ...locations.otherFolders] : [];
    this.#originSessions = entries.flatMap(({ originSession }) => originSession ?? []);
    sessions.refresh(folders, this.#originSessions);
    const roots = [...request.workspaces.map(({ path }) => path), ...stores.map(({ path }) => path)];
    const audited = auditStores(stores, tracer, {
      settings: request.settings,
      kept: new Set(request.kept),
      isOnDisk: (path) => roots.some((root) => existsSync(resolve(root, expandHome(path, locations.home)))),
    });
    return {
      version: 1,
      stores: audited,
      gaps: [...gaps, ...sessions.gaps],
      looked: locations.looked,
      transcriptFolders: locations.ownFolders,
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

  #locate({ workspaces, configDir }: Scope): Locations {
    return locate({ ...this.machine, workspaces, configDir });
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

function load({ path, label }: StoreLocation, { unsaved = {} }: AuditRequest, gaps: Gap[]): StoreDocuments {
  const read = readStore(path);
  gaps.push(...read.gaps);
  const documents = read.files.map((file) => ({
    ...file,
    text: unsaved[join(path, file.file)] ?? file.text,
  }));
  return { path, label, documents, entries: entriesOf(documents) };
}
