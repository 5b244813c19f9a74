// The adapter for OpenClaw. Its memory belongs to an agent and not to a project, so every workspace shows it.
import { existsSync } from 'node:fs';
import { t } from '@vscode/l10n';
import type { Agent } from '../agent';
import { notesIn } from './copies';
import { excerptAt } from './excerpt';
import { indexJob } from './indexer';
import { LAYOUT } from './layout';
import { AGENT_ID, installationOf, isWorkspace, rootOf } from './locate';
import { eventsOf, readTranscripts, typedEventsOf, type OpenClawSession } from './sessions';
import { isTranscript, transcriptFoldersOf } from './transcript-list';

export const openClaw: Agent = {
  id: AGENT_ID,
  name: 'OpenClaw',
  configDir: rootOf,
  locate(options) {
    const installation = installationOf(options);
    const { root, home, configFile, agents, stores, gaps } = installation;
    return {
      home,
      workspaces: options.workspaces,
      stores,
      looked: stores.map(({ path }) => path),
      transcriptFolders: agents.flatMap(transcriptFoldersOf),
      promptFiles: [],
      gaps,
      notices: [],
      readTranscripts: (how) => readTranscripts(installation, how),
      prompts: () => ({ prompts: [], gaps: [] }),
      explain: () => [
        t('OpenClaw’s folder is {0}, and its settings are in {1}.', root, configFile),
        ...agents.map(({ id, workspace }) => t('Its agent “{0}” keeps its memory in {1}.', id, workspace)),
      ],
      likelyCauses: () =>
        existsSync(root)
          ? []
          : [t('OpenClaw has no folder at {0}. If it is elsewhere, set OPENCLAW_STATE_DIR.', root)],
    };
  },
  layoutAt: (folder) => (isWorkspace(folder) ? LAYOUT : undefined),
  notesIn,
  events: (session, onGap) => eventsOf(session as OpenClawSession, onGap),
  typedEvents: (session, bookmark) => typedEventsOf(session as OpenClawSession, bookmark),
  sessionOf: (transcript) => (isTranscript(transcript) ? transcript : undefined),
  open: excerptAt,
  jobs: [indexJob],
  allStores: (locateOptions) =>
    installationOf(locateOptions)
      .stores.filter(({ path }) => existsSync(path))
      .map(({ path, label }) => ({
        path,
        label,
        projects: [],
        formerProjects: [],
        isStranded: false,
        isCurrent: true,
        locateOptions,
      })),
};
