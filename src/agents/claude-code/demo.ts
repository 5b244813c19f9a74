// A bundle of its own, which exports a `DemoBundle`.
import { cpSync, mkdirSync, readdirSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { DemoPaths } from '../demo';
import { projectName } from './paths';

const DAY = 24 * 60 * 60 * 1000;

export function demoEnv(root: string): Record<string, string> {
  return {
    CLAUDE_CODE_PROJECT_DIR_NAME: '',
    CODEX_HOME: join(root, 'codex'),
    OPENCLAW_STATE_DIR: join(root, 'openclaw'),
    OPENCLAW_CONFIG_PATH: '',
    OPENCLAW_WORKSPACE_DIR: '',
    GEMINI_CLI_HOME: root,
  };
}

export function demoIn(root: string): DemoPaths {
  const [workspace, configDir] = [join(root, 'bakery'), join(root, 'claude')];
  const store = join(configDir, 'projects', projectName(workspace), 'memory');
  return { workspace, configDir, stateDir: join(root, 'state'), store };
}

/**
 * Lays the demo out under an existing folder, as Claude Code would have left it. The transcripts in `source` hold
 * `{{workspace}}`, `{{store}}` and `{{N days ago}}` in place of paths and dates. `agents/` holds the other
 * agents' folders, where a file's name may have `N-days-ago` too.
 */
export function layOutDemo(source: string, folder: string): DemoPaths {
  const paths = demoIn(realpathSync.native(folder));
  const { store } = paths;
  cpSync(join(source, 'workspace'), paths.workspace, { recursive: true });
  cpSync(join(source, 'memory'), store, { recursive: true });
  // Otherwise a parent repository would name the store, and add its real instruction files to the demo.
  mkdirSync(join(paths.workspace, '.git'));
  // Stops Memblame from offering to keep the demo's transcripts for longer.
  writeFileSync(join(paths.configDir, 'settings.json'), '{ "cleanupPeriodDays": 365 }\n');

  const inJson = (path: string): string => JSON.stringify(path).slice(1, -1);
  const copy = (from: string, to: string): void => {
    const text = readFileSync(from, 'utf8')
      .replaceAll('{{workspace}}', () => inJson(paths.workspace))
      .replaceAll('{{store}}', () => inJson(store))
      .replace(/{{(\d+) days ago}}/g, dayAgo);
    mkdirSync(dirname(to), { recursive: true });
    writeFileSync(to, text);
  };
  for (const name of readdirSync(join(source, 'transcripts')))
    copy(join(source, 'transcripts', name), join(dirname(store), name));
  for (const name of readdirSync(join(source, 'agents'), { recursive: true, encoding: 'utf8' })) {
    const from = join(source, 'agents', name);
    if (statSync(from).isFile())
      copy(from, join(dirname(paths.workspace), name.replace(/(\d+)-days-ago/, dayAgo)));
  }
  return paths;
}

function dayAgo(_: string, days: string): string {
  return new Date(Date.now() - Number(days) * DAY).toISOString().slice(0, 10);
}
