// A small agent that exists only in the tests. Its sessions never write to memory: a background job reads them, and does.
// In ~/.diary, chats/ID.log has a line for each message, and jobs.log has one for each file that a job wrote to memory/.
import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { AGENTS } from '../../src/agents/registry';
import { unreadable } from '../../src/transcripts/event';
import { linesFrom } from '../../src/transcripts/lines';
import { NO_TRANSCRIPTS } from '../../src/transcripts/sessions';
import { stampAt } from '../../src/transcripts/stamp';
import { put } from '../support/session';

const LAYOUT = { index: null, labels: {}, stamps: [] };

export const diary = {
  id: 'diary',
  name: 'Diary',
  jobs: [],
  configDir: ({ configDir, home }) => configDir ?? join(home, '.diary'),
  layoutAt: (folder) => (basename(dirname(folder)) === '.diary' ? LAYOUT : undefined),
  locate(options) {
    const folder = diary.configDir(options);
    const path = join(folder, 'memory');
    return {
      home: options.home,
      workspaces: options.workspaces,
      stores: [{ path, label: 'diary', tail: 2 }],
      looked: [path],
      transcriptFolders: [join(folder, 'chats')],
      promptFiles: [],
      gaps: [],
      notices: [],
      readTranscripts: async () => transcriptsIn(folder),
      prompts: () => ({ prompts: [], gaps: [] }),
      explain: () => [],
      likelyCauses: () => [],
    };
  },
  *events({ id }, onGap) {
    try {
      yield* eventsIn(id, onGap);
    } catch (error) {
      onGap?.(unreadable(id, error));
      yield { kind: 'unreadable', at: positionIn(id, { line: 0, offset: 0 }, {}), cause: 'damaged' };
    }
  },
  sessionOf: (transcript) => (transcript.endsWith('.log') ? transcript : undefined),
  async open({ transcript, record }) {
    const found = recordsIn(transcript).find(({ at }) => at.record === record);
    return (
      found && { line: found.at.line, offset: found.at.offset, raw: found.raw, events: eventsIn(transcript) }
    );
  },
};

function positionIn(path, { line, offset }, { id = null, time = 0 }) {
  return {
    session: path,
    transcript: path,
    label: basename(path).slice(0, 8),
    line,
    offset,
    record: id,
    time,
  };
}

/** A damaged line has no `record`. */
function recordsIn(path) {
  const records = [];
  for (const line of linesFrom(path)) {
    const raw = line.bytes.toString();
    try {
      const record = JSON.parse(raw);
      records.push({ raw, record, at: positionIn(path, line, record) });
    } catch {
      records.push({ raw, at: positionIn(path, line, { time: records.at(-1)?.at.time }) });
    }
  }
  return records;
}

function eventsIn(path, onGap?) {
  return recordsIn(path).map(({ record, at }) => {
    if (record)
      return { kind: 'message', at, author: record.author, speaker: record.author, text: record.text };
    onGap?.({ path, line: at.line, reason: 'not JSON' });
    return { kind: 'unreadable', at, cause: 'damaged' };
  });
}

function transcriptsIn(folder) {
  const [chats, jobs] = [join(folder, 'chats'), join(folder, 'jobs.log')];
  if (!existsSync(jobs)) return NO_TRANSCRIPTS;
  const sessions = readdirSync(chats).map((name) => {
    const id = join(chats, name);
    const { size: bytes, mtimeMs: end } = statSync(id);
    return {
      agent: 'diary',
      id,
      files: [id],
      revision: stampAt(id),
      bytes,
      end,
      isRelevant: true,
      recordsLoads: true,
    };
  });
  return {
    ...NO_TRANSCRIPTS,
    sessions: new Map(sessions.map((session) => [session.id, session])),
    writes: recordsIn(jobs).map(({ record: { file, text, read }, at }) => ({
      store: join(folder, 'memory'),
      file,
      at,
      operation: { kind: 'write', text },
      sessionsRead: read,
    })),
  };
}

/** Adds it to the registry until the running test ends. */
export function registerDiary() {
  AGENTS.push(diary);
  onTestFinished(() => void AGENTS.splice(AGENTS.indexOf(diary), 1));
}

/** Writes its files in the home of a project. */
export function diaryIn(project) {
  const folder = join(project.home, '.diary');
  const store = join(folder, 'memory');
  const log = (path, fields) =>
    appendFileSync(
      path,
      `${JSON.stringify({ id: randomUUID(), time: Date.parse(project.tick()), ...fields })}\n`,
    );
  return {
    store,
    session() {
      const transcript = join(folder, 'chats', `${randomUUID()}.log`);
      put(transcript, '');
      const by = (author) => (text) => (log(transcript, { author, text }), session);
      const session = { transcript, user: by('user'), tool: by('tool'), says: by('model') };
      return session;
    },
    /** Returns the place of the job's record. */
    job(sessions, file, text, fields = {}) {
      const transcript = join(folder, 'jobs.log');
      put(join(store, file), text);
      log(transcript, {
        author: 'model',
        read: sessions.map((one) => one.transcript),
        file,
        text,
        ...fields,
      });
      return { transcript, line: recordsIn(transcript).length };
    },
  };
}
