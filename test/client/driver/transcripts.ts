// Finds lines in the client's transcripts by what the test put there, with none of Memblame's code.
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Sandbox } from './sandbox';
import type { Calling } from './turns';

export function placeName({ home }: Sandbox, place: { transcript: string; line: number }): string {
  return `${relative(home, place.transcript)}:${place.line}`;
}

/** The lines of one session and of its subagents. Asking for a place fails unless exactly one line fits. */
export function linesOf(sandbox: Sandbox, { id }: { id: string }) {
  const projects = join(sandbox.home, '.claude', 'projects');
  const lines = readdirSync(projects, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.includes(id) && file.endsWith('.jsonl'))
    .map((file) => join(projects, file))
    .flatMap((transcript) =>
      readFileSync(transcript, 'utf8')
        .trimEnd()
        .split('\n')
        .map((text, index) => ({ transcript, line: index + 1, text })),
    );
  const holding = (words: string) =>
    lines.filter(({ text }) => text.includes(JSON.stringify(words).slice(1, -1)));
  function only(type: string, words: string): string {
    const found = holding(words)
      .filter(({ text }) => (JSON.parse(text) as { type: string }).type === type)
      .map((place) => placeName(sandbox, place));
    if (found.length !== 1) throw new Error(`${found.length} ${type} records hold "${words}": ${found}`);
    return found[0]!;
  }
  return {
    mentions: (words: string) => holding(words).length > 0,
    prompt: (words: string) => only('user', words),
    reply: (words: string) => only('assistant', words),
    attachment: (words: string) => only('attachment', words),
    call: ({ call }: Calling) => only('assistant', call.id),
    result: ({ call }: Calling) => only('user', call.id),
  };
}
