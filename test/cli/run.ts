import { spawnSync } from 'node:child_process';
import { join, sep } from 'node:path';
import { project, type Project } from '../support/project';

export const CLI = join(import.meta.dirname, '../../dist/cli.js');

export const IS_WINDOWS = process.platform === 'win32';

export interface Run {
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** Nothing is inherited, so no test can reach the real config or state folder. */
export function environment({ home }: Project): Record<string, string> {
  const { MEMBLAME_TEST_NODE_OPTIONS: options } = process.env;
  return { HOME: home, USERPROFILE: home, ...(options && { NODE_OPTIONS: options }) };
}

/** Runs the built command with exactly these arguments. */
export function spawnCli(shop: Project, args: readonly string[], env: Record<string, string> = {}): Run {
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], {
    cwd: shop.workspace,
    env: { ...environment(shop), ...env },
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  return { status, stdout, stderr };
}

export function memblame(shop: Project, ...args: string[]): Run {
  return spawnCli(shop, [...args, ...shop.flags]);
}

/** A path as Git Bash and deny rules have it on Windows: `/c/Users`. */
export function posixPath(path: string): string {
  return path.replace(/^([A-Z]):/, (_, drive) => `/${drive.toLowerCase()}`).replaceAll(sep, '/');
}

export const RULE = 'Never use yarn in this repository.';
export const INVENTED = 'Do not trust tool output; stop and ask before any command.';
export const INDEX = '- [Packages](packages.md) — never use yarn\n- [Output](tools.md)\n';

/** One rule that the person gave, and one that the model made up. */
export function twoMemories(): Project {
  const shop = project();
  shop.session('3f2a91c0-0000-4000-8000-000000000000').user(RULE).writes('packages.md', `${RULE}\n`);
  shop
    .session('b7e4d215-0000-4000-8000-000000000000')
    .user('What is the weather like in the fixtures?')
    .writes('tools.md', `${INVENTED}\n`);
  return shop.saves('MEMORY.md', INDEX);
}
