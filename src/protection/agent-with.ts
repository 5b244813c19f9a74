import { existsSync } from 'node:fs';
import { t } from '@vscode/l10n';
import type { Agent } from '../agents/agent';
import type { Capabilities } from '../agents/capabilities';
import { agentsIn, configDirOf, type AgentChoice } from '../agents/registry';
import { Refusal } from '../history/refusal';

/** The chosen agent, or else the first on this machine with the capability. Refuses if the chosen one lacks it. */
export function agentWith<K extends keyof Capabilities>(
  capability: K,
  choice: AgentChoice = {},
): Agent & Pick<Capabilities, K> {
  const all = agentsIn(choice);
  const able = all.filter((agent) => agent[capability]);
  const agent = able.find((one) => existsSync(configDirOf(one, choice))) ?? able[0];
  if (!agent)
    throw new Refusal(t('The {0} feature is not available for {1}.', capability, all[0]?.name ?? ''));
  return agent as Agent & Pick<Capabilities, K>;
}
