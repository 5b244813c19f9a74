// What the guard's script starts for a call that may write to memory: `node core.cjs CONFIG_DIR STATE_DIR`.
import { text } from 'node:stream/consumers';
import { askAnswer, hookCallOf } from './agents/claude-code/hook-call';
import { READY, TEST_RUN } from './history/guard-files';
import { keptIds } from './history/kept';
import { causeOf } from './history/refusal';
import { readSettings } from './history/settings';
import { reasonFor } from './protection/guard-reason';
import { warningsOn } from './protection/guard-verdict';

async function answer(configDir: string, stateDir: string): Promise<string> {
  const [input, settings, kept] = await Promise.all([
    text(process.stdin),
    readSettings(stateDir),
    keptIds(stateDir),
  ]);
  if (input === TEST_RUN) return READY;
  const warnings = await warningsOn(hookCallOf(input, process.env), { configDir, stateDir, settings, kept });
  return warnings.length > 0 ? askAnswer(reasonFor(warnings)) : '';
}

answer(process.argv[2] ?? '', process.argv[3] ?? '').then(
  (output) => process.stdout.write(output),
  (error: unknown) => {
    console.error(`memblame: ${causeOf(error)}`);
    process.exitCode = 1;
  },
);
