// The adapter for the dreams of Claude Managed Agents. Their data is on a server, so this is not an `Agent`.
import { createRequire } from 'node:module';
import type { DreamService } from '../dream';
import type * as Bundle from './dreams';
import { transcriptsOf } from './sessions';

/** The build puts dreams.js next to the bundle that contains this file. */
function bundle(): typeof Bundle {
  return createRequire(__filename)('./dreams.js') as typeof Bundle;
}

export const managedAgents: DreamService = {
  listDreams: (access) => bundle().listDreams(access),
  fetchDream: (access, id, onProgress) => bundle().fetchDream(access, id, onProgress),
  transcriptsOf,
};
