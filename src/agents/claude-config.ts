// Outside the adapter, because the extension host needs it to run Claude Code and must not load an adapter.
import { join } from 'node:path';
import type { LocateOptions } from './agent';
import { resolveFolder } from './store-paths';

/** Claude Code's config folder: the one that the user named, or else the one that it uses by itself. */
export function claudeConfigDir(options: Pick<LocateOptions, 'configDir' | 'home' | 'env'>): string {
  const { configDir, home, env } = options;
  return resolveFolder(configDir || env.CLAUDE_CONFIG_DIR || join(home, '.claude'), home);
}
