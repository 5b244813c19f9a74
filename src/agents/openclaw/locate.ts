// Where OpenClaw keeps each agent's workspace and transcripts.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import fastGlob from 'fast-glob';
import JSON5 from 'json5';
import { msg } from '../../language/translatable';
import { textAt } from '../../transcripts/disk';
import type { Gap } from '../../transcripts/event';
import { list, object, string, type Json } from '../../transcripts/json';
import type { ConfigOptions, StoreLocation } from '../agent';
import { resolveFolder, withRealPath } from '../store-paths';

export const AGENT_ID = 'openclaw';

/** One of the agents that an installation runs. Plain data. */
export interface OpenClawAgent {
  readonly id: string;
  /** Holds its `sessions` folder and its database. */
  readonly folder: string;
  readonly workspace: string;
  /** A setting makes its sessions run in another folder than the workspace. */
  readonly runsElsewhere: boolean;
}

export interface Installation {
  readonly root: string;
  readonly home: string;
  readonly configFile: string;
  readonly agents: readonly OpenClawAgent[];
  readonly stores: readonly StoreLocation[];
  readonly gaps: readonly Gap[];
}

/** The names that OpenClaw gives its own folder, with the one from before it was renamed. */
export const ROOT_NAME = String.raw`\.(?:openclaw(?:-[\w-]+)?|clawdbot)`;
const INSIDE_ROOT = new RegExp(String.raw`[/\\]${ROOT_NAME}[/\\](.+)$`);
const CONFIG_FILES = ['openclaw.json', 'clawdbot.json'];
const MAIN = 'main';

/** A setting can move a workspace anywhere, so its path alone does not tell whose it is. */
const locatedWorkspaces = new Set<string>();

export function isWorkspace(folder: string): boolean {
  if (locatedWorkspaces.has(folder)) return true;
  if (!/^workspace(?:-.+)?$/.test(basename(folder))) return false;
  return (
    INSIDE_ROOT.exec(folder)?.[1] === basename(folder) || existsSync(join(dirname(folder), 'openclaw.json'))
  );
}

export function rootOf(options: ConfigOptions): string {
  const { configDir, env } = options;
  const home = homeOf(options);
  const given = configDir || env.OPENCLAW_STATE_DIR?.trim();
  if (given) return absolute(given, home);
  const profile = env.OPENCLAW_PROFILE?.trim() || 'default';
  if (profile.toLowerCase() !== 'default') return join(home, `.openclaw-${profile}`);
  const [root, former] = [join(home, '.openclaw'), join(home, '.clawdbot')];
  return !existsSync(root) && existsSync(former) ? former : root;
}

export function installationOf(options: ConfigOptions): Installation {
  const [root, home] = [rootOf(options), homeOf(options)];
  // A folder that is given may be a copy, to which this machine's variables do not apply.
  const env = options.configDir ? {} : options.env;
  const configFile = env.OPENCLAW_CONFIG_PATH
    ? absolute(env.OPENCLAW_CONFIG_PATH, home)
    : join(root, CONFIG_FILES.find((name) => existsSync(join(root, name))) ?? 'openclaw.json');
  const config = configAt(configFile);
  const settings = object(config?.agents);
  const defaults = object(settings.defaults);
  const entries = entriesOf(settings);

  /** In a folder that was moved or restored, the settings still name its old place. */
  const folderAt = (setting: unknown): string | undefined => {
    const text = string(setting)?.trim();
    if (!text) return undefined;
    const [path, inside] = [absolute(text, home), INSIDE_ROOT.exec(text)?.[1]];
    const moved = join(root, ...(inside ?? basename(path)).split(/[/\\]/));
    const mayHaveMoved = !existsSync(path) || (inside !== undefined && Boolean(options.configDir));
    return mayHaveMoved && existsSync(moved) ? moved : path;
  };
  const shared = folderAt(defaults.workspace);
  const [first = MAIN] = entries.keys();
  const defaultId =
    [...entries].find(([, entry]) => entry.default === true)?.[0] ?? (entries.has(MAIN) ? MAIN : first);
  const workspaceOf = (id: string): string => {
    const candidates = [...(shared ? [join(shared, id)] : []), join(root, `workspace-${id}`)];
    // Releases differ in which of these they choose.
    const existing = candidates.find((path) => existsSync(path));
    if (existing && (id !== defaultId || entries.size > 1)) return existing;
    if (id !== defaultId) return candidates[0] as string;
    return shared ?? folderAt(env.OPENCLAW_WORKSPACE_DIR) ?? join(root, 'workspace');
  };
  const onDisk = fastGlob.sync('*', {
    cwd: join(root, 'agents'),
    onlyDirectories: true,
    suppressErrors: true,
  });
  const agents = [...new Set([defaultId, ...entries.keys(), ...onDisk.sort()])].map((id): OpenClawAgent => {
    const entry = entries.get(id) ?? {};
    return {
      id,
      folder: join(root, 'agents', id),
      workspace: folderAt(entry.workspace) ?? workspaceOf(id),
      runsElsewhere: Boolean(entry.cwd ?? defaults.cwd),
    };
  });
  const stores = agents
    .filter(({ workspace }, at) => agents.findIndex((other) => other.workspace === workspace) === at)
    .filter(({ id, workspace }) => id === defaultId || existsSync(workspace))
    .map(({ id, workspace: path }): StoreLocation =>
      withRealPath({ path, label: `${id} (OpenClaw)`, tail: 2, shared: 'mixed' }),
    );
  for (const { path } of stores) locatedWorkspaces.add(path);
  const reason = msg('not valid JSON5, so a workspace that it moves was not found');
  return { root, home, configFile, agents, stores, gaps: config ? [] : [{ path: configFile, reason }] };
}

function homeOf({ home, env }: ConfigOptions): string {
  return env.OPENCLAW_HOME?.trim() ? absolute(env.OPENCLAW_HOME, home) : home;
}

function absolute(path: string, home: string): string {
  return resolveFolder(path.trim(), home);
}

/** Undefined if the file is damaged. */
function configAt(path: string): Json | undefined {
  try {
    return object(JSON5.parse(textAt(path) || '{}'));
  } catch {
    return undefined;
  }
}

/** Older releases have a list, and newer ones an object. An id becomes a folder's name. */
function entriesOf({ entries, list: older }: Json): Map<string, Json> {
  const all = [
    ...list(older).map((entry) => [string(object(entry).id) ?? '', entry] as const),
    ...Object.entries(object(entries)),
  ];
  return new Map(
    all.flatMap(([id, entry]) => (/^[\w-]+$/.test(id) ? [[id.toLowerCase(), object(entry)] as const] : [])),
  );
}
