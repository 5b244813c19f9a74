// The input and output of a PreToolUse hook. The guard's small script is
// bundled from this file, so keep its imports to a minimum.
import { basename, dirname, join, resolve } from 'node:path';
import { realPath, textAt } from '../../transcripts/disk';
import { object, string, type Json } from '../../transcripts/json';
import { SHELL_TOOLS } from './shell-tools';

export const GUARDED_TOOLS = ['Write', 'Edit', 'MultiEdit', ...SHELL_TOOLS];

export interface HookCall {
  readonly name: string;
  readonly input: Json;
  readonly cwd: string;
  /** The folder in which the session started. It differs from `cwd` after a `cd`. */
  readonly projectDir: string;
  readonly id: string | undefined;
  readonly promptId: string | undefined;
  /** The session's main transcript, and the one that contains the call. They differ for a subagent. */
  readonly session: string;
  readonly transcript: string;
}

const MEMORY_PATH =
  /memory|\.claude[/\\]|[/\\]rules[/\\]|\b(?:CLAUDE(?:\.local)?|AGENTS|SOUL|IDENTITY|USER|HEARTBEAT|TOOLS)\.md/i;
const MAIN_CHECKOUT = /^gitdir:\s*(.+)[/\\]\.git[/\\]worktrees[/\\]/;
const MOVED_STORE = /"autoMemoryDirectory"\s*:\s*"(?:[^"]*[/\\])?([^"/\\]+)[/\\]*"/g;

/** Throws if `stdin` is not JSON. */
export function hookCallOf(stdin: string, env: Readonly<Record<string, string | undefined>>): HookCall {
  const call = object(JSON.parse(stdin));
  const cwd = resolve(string(call.cwd) ?? '.');
  const session = resolve(string(call.transcript_path) ?? '');
  const agent = string(call.agent_id);
  const subagents = join(session.replace(/\.jsonl$/, ''), 'subagents');
  return {
    name: string(call.tool_name) ?? '',
    input: object(call.tool_input),
    cwd,
    projectDir: env.CLAUDE_PROJECT_DIR || cwd,
    id: string(call.tool_use_id),
    promptId: string(call.prompt_id),
    session,
    transcript: agent ? join(subagents, `agent-${basename(agent)}.jsonl`) : session,
  };
}

/** The file or the command of a call, if it names a Markdown file. */
function markdownTarget({ name, input }: HookCall): string | undefined {
  const target = string(SHELL_TOOLS.has(name) ? input.command : input.file_path) ?? '';
  return GUARDED_TOOLS.includes(name) && /\.md\b/i.test(target) ? target : undefined;
}

/** A quick filter that allows false positives, since the guard's core decides. `watch` gives the user's file patterns. */
export function mayReachMemory(call: HookCall, configDir: string, watch: () => readonly unknown[]): boolean {
  const target = markdownTarget(call);
  if (target === undefined) return false;
  const place = SHELL_TOOLS.has(call.name) ? `${call.cwd}/ ${target}` : resolve(call.cwd, target);
  if (MEMORY_PATH.test(place) || watch().length > 0) return true;
  const settings = [join(configDir, 'settings.json')];
  const stores = [join(dirname(call.session), 'memory')];
  for (let folder = call.projectDir; dirname(folder) !== folder; folder = dirname(folder)) {
    const main = MAIN_CHECKOUT.exec(textAt(join(folder, '.git')) ?? '')?.[1];
    for (const project of main === undefined ? [folder] : [folder, resolve(folder, main)]) {
      settings.push(
        join(project, '.claude', 'settings.json'),
        join(project, '.claude', 'settings.local.json'),
      );
      stores.push(join(configDir, 'projects', project.replace(/[^a-zA-Z0-9]/g, '-'), 'memory'));
    }
  }
  const moved = settings.flatMap((file) => [...(textAt(file) ?? '').matchAll(MOVED_STORE)]);
  // A store may be a symbolic link, and the model may write by the real path.
  const names = [...moved.map(([, name = '']) => name), ...stores.map((store) => basename(realPath(store)))];
  return names.some((name) => place.includes(name));
}

/** Makes the client ask the user. To leave a call to the usual permission rules, a hook prints nothing. */
export function askAnswer(reason: string): string {
  return JSON.stringify({
    hookSpecificOutput: {
      hookEventName: 'PreToolUse',
      permissionDecision: 'ask',
      permissionDecisionReason: reason,
    },
  });
}
