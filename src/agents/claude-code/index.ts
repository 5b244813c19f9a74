// The adapter for Claude Code.
import { NOT_TEXT } from '../../transcripts/event';
import type { Agent } from '../agent';
import { everyStore } from './every-store';
import { excerptAt } from './excerpt';
import { indexJob } from './indexer';
import { likelyCauses } from './likely-causes';
import { locate } from './locate';
import { promptHistory, promptHistoryPath } from './prompt-history';
import { eventsOf, type ClaudeSession } from './session-events';
import { AGENT_ID, readTranscripts } from './sessions';
import { denyRulesAt } from './settings';
import { settingNotices, whyLocated } from './why-located';

export const claudeCode: Agent = {
  id: AGENT_ID,
  locate(options) {
    const folders = locate(options);
    const { home, workspaces, stores, looked, ownFolders, otherFolders } = folders;
    return {
      home,
      workspaces,
      stores,
      looked,
      transcriptFolders: ownFolders,
      promptFiles: [promptHistoryPath(folders)],
      gaps: folders.unreadSettings.map((path) => ({ path, reason: NOT_TEXT })),
      notices: settingNotices(folders),
      readTranscripts: (how) => readTranscripts(folders, [...ownFolders, ...otherFolders], how),
      prompts: () => promptHistory(folders),
      explain: () => whyLocated(options),
      likelyCauses: () => likelyCauses(options, folders),
    };
  },
  events: (session, onGap) => eventsOf(session as ClaudeSession, onGap),
  open: (place, stores) => Promise.resolve(excerptAt(place, stores)),
  jobs: [indexJob],
  locks: { rulesAt: denyRulesAt },
  allStores: everyStore,
};
