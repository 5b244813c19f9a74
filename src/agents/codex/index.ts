// The adapter for Codex.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { t } from '@vscode/l10n';
import type { Transcripts } from '../../transcripts/sessions';
import type { Agent, ReadOptions } from '../agent';
import { backgroundWrites, type BackgroundInputs } from './background-writes';
import { catalogOf, rolloutsIn, TRANSCRIPT_FOLDERS } from './catalog';
import { documentsIn } from './documents';
import { excerptAt } from './excerpt';
import { addedLaterTest } from './extracts';
import { indexJob } from './indexer';
import { layoutAt } from './layout';
import { configDirOf, labelOf, locate, type Folders } from './locate';
import { NAME } from './messages';
import { isForOtherProjects, notesIn } from './notes';
import { threadIdOf } from './paths';
import { promptHistory } from './prompt-history';
import { guard } from './protection';
import { AGENT_ID, eventsOf, Threads, typedEventsOf, type CodexSession } from './threads';

export const codex: Agent = {
  id: AGENT_ID,
  name: NAME,
  configDir: configDirOf,
  locate(options) {
    const folders = locate(options);
    const { home, workspaces, configDir, stores, looked, memory } = folders;
    const history = join(configDir, 'history.jsonl');
    return {
      home,
      workspaces,
      stores,
      looked,
      transcriptFolders: TRANSCRIPT_FOLDERS.map((name) => join(configDir, name)),
      promptFiles: [history],
      gaps: [],
      notices: [],
      readTranscripts: (how) => readTranscripts(folders, how),
      prompts: () => promptHistory(history),
      explain: () => [t('Codex keeps one store for all projects, in {0}.', configDir)],
      likelyCauses: () => [
        memory.some((path) => existsSync(path))
          ? t('Codex has no note for this project. It saves notes hours after a thread ends.')
          : t('Codex saves no memory until you turn it on: codex features enable memories'),
      ],
    };
  },
  layoutAt,
  notesIn,
  commitsMemory: true,
  events: (session, onGap) => eventsOf(session as CodexSession, onGap),
  typedEvents: (session) => typedEventsOf(session as CodexSession),
  sessionOf: (transcript) => (threadIdOf(transcript) ? transcript : undefined),
  open: (place) => Promise.resolve(place).then(excerptAt),
  jobs: [indexJob],
  guard,
  allStores(options) {
    const { memory } = locate(options);
    return memory
      .filter((path) => existsSync(path))
      .map((path) => ({
        path,
        label: labelOf(path, memory),
        projects: [],
        formerProjects: [],
        isStranded: false,
        isCurrent: true,
        locateOptions: { ...options, workspaces: [{ path, trusted: false }] },
      }));
  },
};

async function readTranscripts(folders: Folders, how: ReadOptions): Promise<Transcripts> {
  const threads = new Threads(await catalogOf(rolloutsIn(folders.configDir), folders, how), folders);
  const calls = threads.calls();
  const isWanted: BackgroundInputs['isWanted'] = (note) => !isForOtherProjects(note, folders.isOwn);
  let writes = calls;
  for (const path of folders.memory) {
    const store = { path, documents: documentsIn(path) };
    if (store.documents.length === 0) continue;
    const isAddedLater = await addedLaterTest(path, folders.databases);
    writes = writes.concat(backgroundWrites(store, { threads, calls, isWanted, isAddedLater }));
  }
  return threads.transcripts(writes);
}
