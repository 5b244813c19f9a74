import { join, posix } from 'node:path';

/** A path from a transcript, which may be of another machine, made absolute and given forward slashes. */
export function recordedPath(path: string, cwd: string, home: string): string {
  const slashed = (text: string): string => text.replaceAll('\\', '/');
  const expanded = slashed(path).replace(/^(?:~|\$HOME|\$\{HOME\})(?=\/|$)/, () => slashed(home));
  return /^(?:[a-z]:)?\//i.test(expanded) ? posix.normalize(expanded) : posix.join(slashed(cwd), expanded);
}

/** For a path of this machine. */
export function expandHome(path: string, home: string): string {
  return /^~(?:[/\\]|$)/.test(path) ? join(home, ...path.slice(1).split(/[/\\]/)) : path;
}
