import { existsSync, mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { put } from './session';

/** A command that answers as `model.cjs` describes, and the prompts that it got. */
export function scriptedCommand({ root }, answers = {}, fields = {}) {
  const folder = mkdtempSync(join(root, 'model-'));
  const [script, log] = [join(folder, 'answers.json'), join(folder, 'prompts.jsonl')];
  put(script, JSON.stringify({ answers, log, ...fields }));
  return {
    command: [process.execPath, join(import.meta.dirname, 'model.cjs'), script]
      .map((it) => `"${it}"`)
      .join(' '),
    prompts: (): string[] =>
      (existsSync(log) ? readFileSync(log, 'utf8').trimEnd().split('\n') : []).map((it) => JSON.parse(it)),
  };
}
