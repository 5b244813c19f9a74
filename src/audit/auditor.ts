import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { expandHome, locate, type Locations } from '../agents/claude-code/locate';
import type { StoreLocation } from '../agents/claude-code/paths';
import { ClaudeCodeSessions } from '../agents/claude-code/sessions';
import { entriesOf } from '../memory/entries';
import { Tracer } from '../provenance/tracer';
import type { Gap } from '../transcript/event';
import { auditStores, type StoreDocuments } from './audit';
import { conversationAt, type Conversation } from './conversation';
import type { Place, Report } from './report';
import type { AuditRequest } from './request';
import { readStore } from './store-files';

interface Reader {
  /** What was read holds only for these stores. */
  readonly stores: readonly StoreLocation[];
  readonly sessions: ClaudeCodeSessions;
  readonly tracer: Tracer;
}

/** Audits the stores on disk. It blocks, and it remembers transcripts between calls, so keep one in a worker. */
export class Auditor {
  #reader: Reader | undefined;

  constructor(private readonly machine = { home: homedir(), env: process.env }) {}

  audit(request: AuditRequest): Report {
    const locations = locate({
      ...this.machine,
      workspaces: request.workspaces,
      configDir: request.configDir,
    });
    const gaps: Gap[] = [];
    const stores = locations.stores
      .filter(({ path }) => isFolder(path))
      .map((store) => load(store, request, gaps));
    const { sessions, tracer } = this.#readerFor(locations);
    const entries = stores.flatMap((store) => store.entries);
    const folders = entries.length > 0 ? [...locations.ownFolders, ...locations.otherFolders] : [];
    sessions.refresh(
      folders,
      entries.flatMap(({ originSession }) => originSession ?? []),
    );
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

  conversation(place: Place, statementText: string): Conversation {
    return conversationAt(place, statementText, this.#reader?.stores ?? []);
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
