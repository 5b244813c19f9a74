// The adapter for Claude Code.
import { NOT_TEXT } from '../../transcripts/event';
import type { Agent } from '../agent';
import { allStores } from './all-stores';
import { excerptAt } from './excerpt';
import { indexJob } from './indexer';
import { likelyCauses } from './likely-causes';
import { clientOf, locate } from './locate';
import { promptHistory, promptHistoryPath } from './prompt-history';
import { guard, locks, retention } from './protection';
import { eventsOf, typedEventsOf, type ClaudeSession } from './session-events';
import { AGENT_ID, readTranscripts } from './sessions';
import { sessionOf } from './transcript-files';
import { settingNotices, whyLocated } from './why-located';

const TRANSCRIPT = /[/\\]projects[/\\][^/\\]+[/\\](?:[^/\\]+|[^/\\]+[/\\]subagents[/\\].+)\.jsonl$/;

export const claudeCode: Agent = {
  id: AGENT_ID,
  name: 'Claude Code',
  configDir: (options) => clientOf({ ...options, workspaces: [] }).configDir,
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
  typedEvents: (session, bookmark) => typedEventsOf(session as ClaudeSession, bookmark),
  sessionOf: (transcript) => (TRANSCRIPT.test(transcript) ? sessionOf(transcript) : undefined),
  open: (place, stores) => Promise.resolve(excerptAt(place, stores)),
  jobs: [indexJob],
  allStores,
  guard,
  locks,
  retention,
};
