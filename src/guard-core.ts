// The guard's script runs this for a tool call that may write to memory: `node core.cjs CONFIG_DIR STATE_DIR AGENT`.
import { text } from 'node:stream/consumers';
import { READY, TEST_RUN } from './agents/guard-files';
import { thisMachine } from './agents/registry';
import { keptIds } from './history/kept';
import { causeOf } from './history/refusal';
import { readSettings } from './history/settings';
import { agentWith } from './protection/agent-with';
import { reasonFor } from './protection/guard-reason';
import { warningsOn } from './protection/guard-verdict';

async function answer(configDir: string, stateDir: string, agent: string | undefined): Promise<string> {
  const [input, settings, kept] = await Promise.all([
    text(process.stdin),
    readSettings(stateDir),
    keptIds(stateDir),
  ]);
  if (input === TEST_RUN) return READY;
  const { guard } = agentWith('guard', { agent });
  const call = guard.readCall(input, { configDir, watch: settings.watch, ...thisMachine() });
  const warnings = await warningsOn(call, { stateDir, settings, kept });
  return warnings.length > 0 ? guard.answer(reasonFor(warnings), call) : '';
}

answer(process.argv[2] ?? '', process.argv[3] ?? '', process.argv[4]).then(
  (output) => process.stdout.write(output),
  (error: unknown) => {
    console.error(`memblame: ${causeOf(error)}`);
    process.exitCode = 1;
  },
);
