// Where OpenClaw keeps each agent's workspace and transcripts.
import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import fastGlob from 'fast-glob';
import JSON5 from 'json5';
import { msg } from '../../language/translatable';
import { realPath, textAt } from '../../transcripts/disk';
import type { Gap } from '../../transcripts/event';
import { list, object, string, type Json } from '../../transcripts/json';
import { localPath } from '../../transcripts/path-spellings';
import { expandHome } from '../../transcripts/recorded-path';
import type { LocateOptions, StoreLocation } from '../agent';

export const AGENT_ID = 'openclaw';

/** One of the agents that an installation runs. Plain data. */
export interface Persona {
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
  readonly personas: readonly Persona[];
  readonly stores: readonly StoreLocation[];
  readonly gaps: readonly Gap[];
}

type Options = Pick<LocateOptions, 'configDir' | 'home' | 'env'>;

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

export function rootOf(options: Options): string {
  const { configDir, env } = options;
  const home = homeOf(options);
  const given = configDir || env.OPENCLAW_STATE_DIR?.trim();
  if (given) return absolute(given, home);
  const profile = env.OPENCLAW_PROFILE?.trim() || 'default';
  if (profile.toLowerCase() !== 'default') return join(home, `.openclaw-${profile}`);
  const [root, former] = [join(home, '.openclaw'), join(home, '.clawdbot')];
  return !existsSync(root) && existsSync(former) ? former : root;
}

export function installationOf(options: Options): Installation {
  const [root, home] = [rootOf(options), homeOf(options)];
  // A folder that is given may be a copy, to which this machine's variables do not apply.
  const env = options.configDir ? {} : options.env;
  const configFile = env.OPENCLAW_CONFIG_PATH
    ? absolute(env.OPENCLAW_CONFIG_PATH, home)
    : join(root, CONFIG_FILES.find((name) => existsSync(join(root, name))) ?? 'openclaw.json');
  const config = configAt(configFile);
  const agents = object(config?.agents);
  const defaults = object(agents.defaults);
  const entries = entriesOf(agents);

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
    const ofItsOwn = [...(shared ? [join(shared, id)] : []), join(root, `workspace-${id}`)];
    // Releases differ in which of these they choose.
    const existing = ofItsOwn.find((path) => existsSync(path));
    if (existing && (id !== defaultId || entries.size > 1)) return existing;
    if (id !== defaultId) return ofItsOwn[0] as string;
    return shared ?? folderAt(env.OPENCLAW_WORKSPACE_DIR) ?? join(root, 'workspace');
  };
  const onDisk = fastGlob.sync('*', {
    cwd: join(root, 'agents'),
    onlyDirectories: true,
    suppressErrors: true,
  });
  const personas = [...new Set([defaultId, ...entries.keys(), ...onDisk.sort()])].map((id): Persona => {
    const entry = entries.get(id) ?? {};
    return {
      id,
      folder: join(root, 'agents', id),
      workspace: folderAt(entry.workspace) ?? workspaceOf(id),
      runsElsewhere: Boolean(entry.cwd ?? defaults.cwd),
    };
  });
  const stores = personas
    .filter(({ workspace }, at) => personas.findIndex((other) => other.workspace === workspace) === at)
    .filter(({ id, workspace }) => id === defaultId || existsSync(workspace))
    .map(({ id, workspace: path }): StoreLocation => {
      const real = realPath(path);
      return {
        path,
        label: `${id} (OpenClaw)`,
        tail: 2,
        shared: 'mixed',
        ...(real !== path && { realPath: real }),
      };
    });
  for (const { path } of stores) locatedWorkspaces.add(path);
  const reason = msg('not valid JSON5, so a workspace that it moves was not found');
  return { root, home, configFile, personas, stores, gaps: config ? [] : [{ path: configFile, reason }] };
}

function homeOf({ home, env }: Options): string {
  return env.OPENCLAW_HOME?.trim() ? absolute(env.OPENCLAW_HOME, home) : home;
}

function absolute(path: string, home: string): string {
  return resolve(expandHome(localPath(path.trim()), home));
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
