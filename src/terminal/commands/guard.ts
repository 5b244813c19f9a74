import { DEFAULT_AGENT } from '../../agents/registry';
import { Refusal } from '../../history/refusal';
import { agentWith } from '../../protection/agent-with';
import {
  guardChoices,
  guardStatus,
  installGuard,
  uninstallGuard,
  type GuardStatus,
} from '../../protection/guard-install';
import type { CommandOutput, Command, Options } from '../command';
import { indented, paint, plain } from '../text';
import { storeFolders } from '../workspace';

export const guard: Command = {
  usage: 'guard <install|uninstall|status>',
  summary: 'stop the agent before it saves a memory that would get a warning',
  async run(options, action) {
    const { json, lines } = await perform(options, action);
    const own = agentWith('guard', options).id;
    const others = guardChoices(options).flatMap(({ agent, name, state }) => {
      if (agent === own) return [];
      if (state === 'missing') return `There is no guard for ${name}.`;
      const isLeft = action === 'status' || (state === 'installed') === (action === 'uninstall');
      return isLeft ? `For ${name}, run: memblame guard ${action} --agent ${agent}` : [];
    });
    return { json, lines: [...lines, ...others] };
  },
};

async function perform(options: Options, action: string): Promise<CommandOutput> {
  // The build puts the guard's bundles next to this one.
  const setup = { ...options, bundles: __dirname };
  if (action === 'status') return statusOutput(guardStatus(setup), options);
  if (action === 'uninstall') return uninstall(options);
  if (action !== 'install') throw new Refusal(`guard takes install, uninstall or status, not ${action}.`);
  // Refuses a state folder inside a store.
  await storeFolders(options);
  const { json, lines } = statusOutput(await installGuard(setup), options);
  const description = agentWith('guard', options).guard.describe();
  return { json, lines: [...lines, description, 'Sessions that are already running may need a restart.'] };
}

async function uninstall(options: Options): Promise<CommandOutput> {
  const { removed, settings } = await uninstallGuard(options);
  const line = removed ? `Removed the guard from ${settings}.` : `The guard is not installed in ${settings}.`;
  return { json: { version: 1, removed, settings }, lines: [plain(line)] };
}

function statusOutput(status: GuardStatus, options: Options): CommandOutput {
  const { id } = agentWith('guard', options);
  const install = `memblame guard install${id === DEFAULT_AGENT.id ? '' : ` --agent ${id}`}`;
  const { installed, settings, node, script, outdated, problems } = status;
  const json = { version: 1, agent: id, ...status };
  if (!installed) {
    return {
      json,
      lines: [plain(`The guard is not installed in ${settings}. To add it, run: ${install}`)],
    };
  }
  const stale = `The installed guard is from another version of Memblame. To update it, run: ${install}`;
  return {
    json,
    lines: [
      plain(`The guard is installed in ${settings}.`),
      ...indented([node, script].flatMap((path) => (path ? paint('dim', path) : []))),
      ...[...problems, ...(outdated ? [stale] : [])].map((sentence) => paint('yellow', sentence)),
    ],
  };
}
