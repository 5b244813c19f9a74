import { homedir } from 'node:os';
import { join } from 'node:path';
import { t } from '@vscode/l10n';
import { likelyCauses } from '../agents/claude-code/likely-causes';
import { locate, type Locations } from '../agents/claude-code/locate';
import type { StoreLocation } from '../agents/claude-code/paths';
import { whyLocated } from '../agents/claude-code/why-located';
import { BUILD, type CacheChoice } from '../history/disk-cache';
import { Refusal } from '../history/refusal';
import { MAX_TRACED_LENGTH } from '../language/sieve';
import { entriesOf } from '../memory/entries';
import { isFolder } from '../transcript/disk';
import { MAX_NESTING, MAX_QUOTATION_NESTING } from '../memory/limits';
import { parseMemory } from '../memory/statements';
import type { Gap } from '../transcript/event';
import { withAddedLinesApart } from './added-lines';
import { conversationAt, type Conversation } from './conversation';
import { Reader } from './reader';
import { reportOf, type Reading, type ReadStore } from './reading';
import type { Place, Report } from './report';
import type { AuditRequest, Scope } from './request';
import { spreadOf, type Selection, type Spread } from './spread';
import { NOT_TEXT, readLocation, type UnparsedFile } from './store-files';
import { traceText, type TextTrace } from './text-trace';

export interface Machine {
  readonly home: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  /** For a stranded store: the name of its project folder, which no workspace leads to. */
  readonly storeName?: string | undefined;
  /** What another build has cached is not used. */
  readonly build?: string;
}

/** Audits the stores on disk. It blocks, and it remembers transcripts between calls, so keep one in a worker. */
export class Auditor {
  #reader: Reader | undefined;
  #cache: CacheChoice | undefined;
  #originSessions: readonly string[] = [];

  constructor(private readonly machine: Machine = { home: homedir(), env: process.env }) {}

  /** From now on, what is read is also kept on disk for later runs. */
  useCache(choice: CacheChoice): this {
    this.#cache = choice;
    return this;
  }

  /** By the transcripts alone, with nothing from the state folder. */
  audit(request: AuditRequest): Report {
    return reportByTranscripts(this.read(request), request);
  }

  /** Reads the stores. The transcripts are read when something first needs them. */
  read(request: Scope & Pick<AuditRequest, 'unsaved'>): Reading {
    const locations = this.#locate(request);
    const reader = this.#readerFor(locations);
    reader.notebook.open();
    const gaps = locations.unreadSettings.map((path): Gap => ({ path, reason: NOT_TEXT }));
    const unparsed = new Map<string, UnparsedFile[]>();
    const stores = locations.stores
      .filter(({ path }) => isFolder(path))
      .map((store) => {
        const read = readLocation(store, locations.stores);
        unparsed.set(store.path, read.unparsed);
        return load(store, read, request.unsaved ?? {}, gaps);
      })
      .filter(({ kind, documents }) => kind === 'memory' || documents.length > 0);
    const entries = stores.flatMap((store) => store.entries);
    this.#originSessions = entries.flatMap(({ originSession }) => originSession ?? []);
    const look = reader.look(stores, this.#originSessions, request);
    const hasMemory = stores.some(({ kind, entries: own }) => kind === 'memory' && own.length > 0);
    const { workspaces, configDir } = request;
    const causes = hasMemory ? [] : likelyCauses({ ...this.machine, workspaces, configDir }, locations);
    return {
      ...look,
      locations,
      stores,
      unparsed,
      likelyCauses: causes,
      gaps: () => [...gaps, ...look.gaps()],
    };
  }

  /** Searches every session of the workspaces, with or without memory. */
  trace(scope: Scope, text: string): TextTrace {
    if (text.trim() === '') throw new Refusal(t('There is no text to trace.'));
    if (text.length > MAX_TRACED_LENGTH) {
      throw new Refusal(
        t('The text is over the limit of {0} characters. Trace one sentence of it.', MAX_TRACED_LENGTH),
      );
    }
    const reader = this.#readerFor(this.#locate(scope));
    reader.refresh(this.#originSessions, scope);
    return {
      ...traceText(text, reader.sessions, scope.onProgress, scope.helper),
      gaps: reader.sessions.gaps,
    };
  }

  /** Where statements of the last report went. With `only`, just enough is read to find what grew from them. */
  spread(report: Report, selection: Selection, only?: 'writers'): Spread {
    return this.#reader
      ? spreadOf(report, selection, this.#reader.sessions, only)
      : { sessions: [], descendants: [] };
  }

  conversation(place: Place, statementText: string): Conversation {
    return conversationAt(place, statementText, this.#reader?.locations.stores ?? []);
  }

  whyLocated({ workspaces, configDir }: Scope): string[] {
    return whyLocated({ ...this.machine, workspaces, configDir });
  }

  #locate({ workspaces, configDir, watch }: Scope): Locations {
    return locate({ ...this.machine, workspaces, configDir, watch });
  }

  #readerFor(locations: Locations): Reader {
    const key = JSON.stringify([this.machine.build ?? BUILD, locations.stores, locations.home, this.#cache]);
    if (this.#reader?.key === key) this.#reader.locations = locations;
    else this.#reader = new Reader(key, locations, this.#cache);
    return this.#reader;
  }
}

/** With nothing from the state folder. */
export function reportByTranscripts(reading: Reading, request: AuditRequest): Report {
  return reportOf(withAddedLinesApart(reading, ({ trace }) => trace).reading, request);
}

function load(
  location: StoreLocation,
  read: ReturnType<typeof readLocation>,
  unsaved: Readonly<Record<string, string>>,
  gaps: Gap[],
): ReadStore {
  const { path, label, globs } = location;
  gaps.push(...read.gaps);
  const documents = read.files.map((file) => {
    const text = unsaved[join(path, file.file)];
    return { ...file, text: text ?? file.text, isUnsaved: text !== undefined };
  });
  for (const { file, text } of documents) {
    const line = parseMemory(text).tooDeepAt;
    if (line === undefined) continue;
    const reason = t(
      'nested over the limit of {0} levels of lists or {1} of quotations, so it may not be read past this line',
      MAX_NESTING,
      MAX_QUOTATION_NESTING,
    );
    gaps.push({ path: join(path, file), line, reason });
  }
  return { path, label, kind: globs ? 'instructions' : 'memory', documents, entries: entriesOf(documents) };
}
