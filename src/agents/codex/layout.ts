import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Layout } from '../../memory/layout';

export const STORE_NAMES = ['memories', 'memories_v2'];
/** Loaded into every session. */
export const SUMMARY = 'memory_summary.md';
/** Searched on demand. It is no index. */
export const HANDBOOK = 'MEMORY.md';
export const RAW_EXTRACTS = 'raw_memories.md';
export const THREAD_SUMMARIES = 'rollout_summaries/';
export const AD_HOC_NOTES = 'extensions/ad_hoc/notes/';

const FIELDS =
  'thread_id|updated_at|rollout_path|rollout_summary_file|cwd|git_branch|description|task|task_group|task_outcome|keywords|scope|applies_to';
const LABELS =
  'Preference signals|Key steps|Reusable knowledge|Failures and how to do differently|References|Merged stage-1 .*';

export const LAYOUT: Layout = {
  index: null,
  // This leaves out the diff that the consolidator is shown, and each extension's instructions.
  files: ['!(phase2_workspace_diff).md', '!(extensions)/**/*.md', 'extensions/*/*/**/*.md'],
  loaded: [SUMMARY],
  sectioned: [SUMMARY, HANDBOOK, RAW_EXTRACTS],
  bookkeeping: {
    statement: String.raw`v1|No raw memories yet\.|Outcome: \w+|(?:${LABELS}):|(?:${FIELDS}):.*(?:\n(?:${FIELDS}):.*)*`,
    heading: 'rollout_summary_files|keywords',
  },
  citation: String.raw` ?\[(?:Tasks? \d[\w ,–-]{0,40}|ad-hoc note)\]|^rollout_summaries/\S+\.md\W*|;? ?thread_id=[\da-f-]{36}`,
  labels: {},
  stamps: [],
};

/** These files identify Codex's folder even after a move, since other programs have a `memories` folder too. */
const MARKS = ['memories_1.sqlite', 'state_5.sqlite', 'session_index.jsonl'];

export function layoutAt(folder: string): Layout | undefined {
  if (!STORE_NAMES.includes(basename(folder))) return undefined;
  const root = dirname(folder);
  const marks = [
    ...[SUMMARY, RAW_EXTRACTS, THREAD_SUMMARIES, AD_HOC_NOTES].map((name) => join(folder, name)),
    ...MARKS.map((name) => join(root, name)),
  ];
  return basename(root) === '.codex' || marks.some(existsSync) ? LAYOUT : undefined;
}
