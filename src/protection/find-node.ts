import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { t } from '@vscode/l10n';
import { Refusal } from '../history/refusal';

const OLDEST_NODE = '20.18';
/** A link in these folders survives an upgrade of Node. A version manager's shim or link may vanish with its shell. */
const LASTING_FOLDERS =
  process.platform === 'win32' ? [] : ['/opt/homebrew/bin', '/usr/local/bin', '/usr/bin'];
const DESCRIBE =
  'process.versions.electron || process.versions.bun ? "" : process.versions.node + " " + process.execPath';
const START_TIMEOUT_MS = 10_000;

/** The paths to try as Node. The running one comes last: in an editor it is Electron, or moves with the next update. */
export function nodeCandidates(): string[] {
  const name = process.platform === 'win32' ? 'node.exe' : 'node';
  // Windows allows quotation marks around a folder.
  const listed = (process.env.PATH ?? '').split(delimiter).map((folder) => folder.replace(/^"(.*)"$/, '$1'));
  // A relative folder on the PATH would run a program from the workspace.
  const folders = [...listed, ...LASTING_FOLDERS].filter(isAbsolute);
  return [
    ...folders.map((folder) => join(folder, name)),
    ...(process.versions.electron ? [] : [process.execPath]),
  ];
}

/** The full path of the first candidate that runs and is a recent enough Node. */
export function findNode(candidates: readonly string[]): string {
  const tried: string[] = [];
  for (const path of new Set(candidates.filter((candidate) => existsSync(candidate)))) {
    const { stdout, status } = spawnSync(path, ['-p', DESCRIBE], {
      encoding: 'utf8',
      timeout: START_TIMEOUT_MS,
      killSignal: 'SIGKILL',
      windowsHide: true,
    });
    const [, version, real] = /^(\d+\.\d+\.\d+)\S* (.+)/.exec(status === 0 ? stdout : '') ?? [];
    if (!version || !real) tried.push(t('{0} does not run as Node.', path));
    else if (version.localeCompare(OLDEST_NODE, 'en', { numeric: true }) < 0)
      tried.push(t('{0} is {1}.', path, version));
    else return LASTING_FOLDERS.includes(dirname(path)) ? path : real;
  }
  throw new Refusal(
    [t('The guard needs Node {0} or later on the PATH, and none was found.', OLDEST_NODE), ...tried].join(
      ' ',
    ),
  );
}
