import { join, posix } from 'node:path';

const DEPENDENCIES =
  /(?:^|[\s/\\])(?:node_modules|vendor|site-packages|dist-packages|third_party|deps|Pods|\.venv|\.cargo[/\\]registry|pkg[/\\]mod|\.m2|gems)[/\\]/;

/** Makes a path from a transcript absolute, with forward slashes. The path may come from another machine. */
export function recordedPath(path: string, cwd: string, home: string): string {
  const slashed = (text: string): string => text.replaceAll('\\', '/');
  const expanded = slashed(path).replace(/^(?:~|\$HOME|\$\{HOME\})(?=\/|$)/, () => slashed(home));
  return /^(?:[a-z]:)?\//i.test(expanded) ? posix.normalize(expanded) : posix.join(slashed(cwd), expanded);
}

/** Expands `~` in a path on this machine. */
export function expandHome(path: string, home: string): string {
  return /^~(?:[/\\]|$)/.test(path) ? join(home, ...path.slice(1).split(/[/\\]/)) : path;
}

/** Replaces the working folder with `.`, so that a project under `vendor/`, say, is not taken for a dependency. */
export function withoutCwd(text: string, cwd: string): string {
  return cwd.length > 1 ? text.replaceAll(cwd, '.') : text;
}

export function mentionsDependency(text: string): boolean {
  return DEPENDENCIES.test(text);
}
