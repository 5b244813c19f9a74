// For each agent, by its id: how to put the story of the contract test on disk, in that agent's format.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codexIn } from './codex-files';
import { diaryIn } from './diary-agent';
import { geminiIn } from './gemini-files';
import { OpenClawFiles } from './openclaw-files';

/** For transcripts with one record a line. */
function lineEdits(transcript) {
  return {
    transcript,
    damage: () => appendFileSync(transcript, '{"type":"user","message":{"content":"cut sh\n'),
    /** Changes a message that is already recorded. */
    reword: (from, to) => writeFileSync(transcript, readFileSync(transcript, 'utf8').replace(from, to)),
  };
}

/**
 * A driver starts one session in a project. `user`, `tool` and `model` add a message of that author.
 * `remembers` saves a memory file from the session, and returns the transcript and line of the write.
 * `folder` is where in the store such a file must be, if not at its top.
 */
export const DRIVERS = {
  'claude-code'(project) {
    const session = project.session();
    return {
      ...lineEdits(session.transcript),
      store: project.store,
      user: (text) => session.user(text),
      tool: (text) => session.runs('make', text),
      model: (text) => session.says(text),
      // The result comes one line after the call.
      remembers: (file, text) => ({
        transcript: session.transcript,
        line: session.writes(file, text).line - 1,
      }),
    };
  },

  codex(project) {
    const codex = codexIn(project);
    const thread = codex.thread();
    return {
      ...lineEdits(thread.transcript),
      damage: () => (lineEdits(thread.transcript).damage(), thread.line++),
      store: codex.store,
      user: (text) => thread.user(text),
      tool: (text) => thread.runs('make', text),
      model: (text) => thread.says(text),
      remembers: (file, text) => thread.adds(join(codex.store, file), text),
    };
  },

  openclaw(project) {
    const files = new OpenClawFiles(project, { format: 'jsonl' });
    const session = files.session();
    return {
      ...lineEdits(session.transcript),
      store: files.store,
      folder: 'memory/',
      user: (text) => session.user(text),
      tool: (text) => session.runs('make', text),
      model: (text) => session.says(text),
      remembers: (file, text) => ({
        transcript: session.transcript,
        line: session.writes(file, text).line - 1,
      }),
    };
  },

  gemini(project) {
    const { root, store, chat: start } = geminiIn(project);
    const chat = start();
    return {
      ...lineEdits(chat.transcript),
      store,
      stores: [store, root],
      user: (text) => chat.user(text),
      tool: (text) => chat.runs('make', text),
      model: (text) => chat.says(text),
      remembers: (file, text) => ({
        transcript: chat.transcript,
        line: chat.writes(join(store, file), text).line,
      }),
    };
  },

  diary(project) {
    const files = diaryIn(project);
    const session = files.session();
    return {
      ...lineEdits(session.transcript),
      store: files.store,
      user: session.user,
      tool: session.tool,
      model: session.says,
      remembers: (file, text) => files.job([session], file, text),
    };
  },
};
