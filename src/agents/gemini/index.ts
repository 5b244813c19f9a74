// The adapter for Gemini CLI.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { t } from '@vscode/l10n';
import type { Agent } from '../agent';
import { chatsIn, indexed } from './catalog';
import { excerptAt } from './excerpt';
import { indexJob } from './indexer';
import { layoutAt } from './layout';
import { allStores, configDirOf, locate, memoryOf } from './locate';
import { notesIn } from './notes';
import { sessionOf } from './paths';
import { promptFileOf, promptHistory } from './prompt-history';
import { NAME } from './prompts';
import { guard } from './protection';
import { AGENT_ID, eventsOf, transcriptsOf, typedEventsOf, type GeminiSession } from './sessions';

export const gemini: Agent = {
  id: AGENT_ID,
  name: NAME,
  configDir: configDirOf,
  locate(options) {
    const folders = locate(options);
    const { home, configDir, workspaces, projects, own, stores } = folders;
    return {
      home,
      workspaces,
      stores,
      looked: own.map(memoryOf),
      transcriptFolders: own.map(({ folder }) => join(folder, 'chats')),
      promptFiles: own.map(promptFileOf),
      gaps: [],
      notices: [],
      readTranscripts: async (how) => transcriptsOf(await indexed(chatsIn(projects), folders, how), folders),
      prompts: () => promptHistory(own),
      explain: () => [
        t(
          'Gemini CLI keeps memory for each folder that it is started in, and for all projects, in {0}.',
          configDir,
        ),
      ],
      likelyCauses: () => [
        own.some(({ folder }) => existsSync(folder))
          ? t('Gemini CLI has saved nothing for this project. Ask it to remember something.')
          : t('Gemini CLI has not been started in this folder.'),
      ],
    };
  },
  layoutAt,
  notesIn,
  events: (session, onGap) => eventsOf(session as GeminiSession, onGap),
  typedEvents: (session) => typedEventsOf(session as GeminiSession),
  sessionOf,
  open: (place) => Promise.resolve(place).then(excerptAt),
  jobs: [indexJob],
  allStores,
  guard,
};
