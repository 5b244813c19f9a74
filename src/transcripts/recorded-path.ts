import { join, posix } from 'node:path';

const DEPENDENCIES =
  /(?:^|[\s/\\])(?:node_modules|vendor|site-packages|dist-packages|third_party|deps|Pods|\.venv|\.cargo[/\\]registry|pkg[/\\]mod|\.m2|gems)[/\\]/;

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

/** A path or command without the folder that the session works in, whose own name says nothing of what is read. */
export function withoutCwd(text: string, cwd: string): string {
  return cwd.length > 1 ? text.replaceAll(cwd, '.') : text;
}

export function mentionsDependency(text: string): boolean {
  return DEPENDENCIES.test(text);
}
