// One folder can have several paths: across WSL and Windows, and on a mapped drive. An agent uses the one that it sees.
import { existsSync, realpathSync } from 'node:fs';
import { parse, resolve, win32 } from 'node:path';
import { memoized } from '../language/memoized';
import { textAt } from './disk';

const DRIVE = /^([a-z]):(?:[/\\]|$)/i;
const WSL_SHARE = /^\\\\wsl(?:\$|\.localhost)\\[^\\]+/i;

/** The folder in which WSL mounts the drives, given the text of `wsl.conf`. It ends with a slash. */
export function mountRootIn(config: string): string {
  const section = /^\s*\[automount\]([^[]*)/im.exec(config)?.[1] ?? '';
  const root = /^\s*root\s*=\s*"?(\/[^"#\r\n]*)/im.exec(section)?.[1]?.trim() ?? '/mnt/';
  return root.replace(/\/*$/, '/');
}

const mountRootFrom = memoized((file) => mountRootIn(textAt(file) ?? ''));
const mountRoot = (): string => mountRootFrom('/etc/wsl.conf');

/** Outside Windows, `C:\work` becomes `/mnt/c/work`. Any other path stays as it is. */
export function localPath(path: string): string {
  const drive = process.platform === 'win32' ? undefined : DRIVE.exec(path)?.[1];
  return drive ? `${mountRoot()}${drive.toLowerCase()}${path.slice(2).replaceAll('\\', '/')}` : path;
}

/** `C:\work` for `/mnt/c/work`, and undefined for a path that is not on a mounted drive. */
export function windowsPath(path: string): string | undefined {
  const [drive = '', ...rest] = path.startsWith(mountRoot()) ? path.slice(mountRoot().length).split('/') : [];
  return /^[a-z]$/.test(drive) ? `${drive.toUpperCase()}:\\${rest.join('\\')}` : undefined;
}

/** The paths of a folder on the other side of WSL. `distribution` is the name of the Linux that this runs in. */
export function pathsAcrossWsl(path: string, distribution?: string): string[] {
  const slashed = path.replaceAll('\\', '/');
  if (WSL_SHARE.test(path)) return [slashed.slice(WSL_SHARE.exec(path)?.[0].length) || '/'];
  if (DRIVE.test(path)) return [`/mnt/${slashed.charAt(0).toLowerCase()}${slashed.slice(2)}`];
  const onDrive = windowsPath(path);
  if (onDrive) return [onDrive];
  const hosts = distribution ? ['wsl.localhost', 'wsl$'] : [];
  return hosts.map((host) => `\\\\${host}\\${distribution}${path.replaceAll('/', '\\')}`);
}

/** A mapped or substituted drive, such as `Z:\`, and the folder that it stands for. */
export interface MappedDrive {
  readonly drive: string;
  readonly target: string;
}

/** The system's real path goes through such a drive to its target. Node's own, which the client uses, keeps the letter. */
export function mappedDriveOf(path: string): MappedDrive | undefined {
  if (process.platform !== 'win32' || !existsSync(path)) return undefined;
  try {
    const drive = parse(realpathSync(resolve(path))).root;
    const target = realpathSync.native(drive);
    return win32.relative(drive, target) === '' ? undefined : { drive, target };
  } catch {
    return undefined;
  }
}

/** A real path written with the mapped drive's letter. Undefined if it is not on that drive. */
export function pathOnDrive(path: string, { drive, target }: MappedDrive): string | undefined {
  const inside = win32.relative(target, path);
  return win32.isAbsolute(inside) || inside.split('\\')[0] === '..' ? undefined : win32.join(drive, inside);
}

/** Treats `/` and `\` as equal, and ignores case in a Windows path. */
export function isSamePath(one: string, other: string): boolean {
  const [first, second] = [one, other].map((path) => {
    const slashed = path.normalize('NFC').replace(/[/\\]+/g, '/');
    return (DRIVE.test(path) || path.startsWith('\\\\') ? slashed.toLowerCase() : slashed).replace(/\/$/, '');
  });
  return first === second;
}
