// What the scripted model can answer.
import { randomUUID } from 'node:crypto';

export interface Call {
  readonly id: string;
  readonly name: string;
  readonly input: Readonly<Record<string, unknown>>;
  /** Whether the client should answer with an error. Any other outcome fails the test. */
  readonly fails: boolean;
}

/** One reply. With no call it ends the turn, of the session or of a subagent. */
export interface Turn {
  readonly text?: string;
  readonly call?: Call;
}

export interface Calling extends Turn {
  readonly call: Call;
}

function calls(name: string, input: Call['input']): Calling {
  return { call: { id: `toolu_${randomUUID().replaceAll('-', '')}`, name, input, fails: false } };
}

export const says = (text: string): Turn => ({ text });
export const reads = (path: string) => calls('Read', { file_path: path });
export const writes = (path: string, content: string) => calls('Write', { file_path: path, content });
export const runs = (command: string) => calls('Bash', { command });

export function edits(path: string, before: string, after: string): Calling {
  return calls('Edit', { file_path: path, old_string: before, new_string: after });
}

/** The turns that follow, up to the first with no call, are the subagent's. */
export function delegates(prompt: string): Calling {
  const input = { description: 'Side task', subagent_type: 'general-purpose', run_in_background: false };
  return calls('Agent', { ...input, prompt });
}

export function failing({ call, ...turn }: Calling): Calling {
  return { ...turn, call: { ...call, fails: true } };
}

/** A topic file in the form that the client asks for. */
export function note(name: string, description: string, body: string): string {
  return `---\nname: ${name}\ndescription: ${description}\nmetadata:\n  type: feedback\n---\n\n${body}\n`;
}
