import { cpSync, mkdirSync, readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { projectName } from './paths';

export interface Demo {
  readonly workspace: string;
  readonly configDir: string;
  readonly stateDir: string;
  readonly store: string;
}

const DAY = 24 * 60 * 60 * 1000;

export function demoIn(root: string): Demo {
  const [workspace, configDir] = [join(root, 'bakery'), join(root, 'claude')];
  const store = join(configDir, 'projects', projectName(workspace), 'memory');
  return { workspace, configDir, stateDir: join(root, 'state'), store };
}

/**
 * Lays the demo out under an existing folder, as Claude Code would have left it. The transcripts in `source` hold
 * `{{workspace}}`, `{{store}}` and `{{N days ago}}` in place of paths and dates.
 */
export function layOutDemo(source: string, folder: string): Demo {
  const demo = demoIn(realpathSync.native(folder));
  const { store } = demo;
  cpSync(join(source, 'workspace'), demo.workspace, { recursive: true });
  cpSync(join(source, 'memory'), store, { recursive: true });
  // A repository further up would give the store its name, and lend the demo its real instruction files.
  mkdirSync(join(demo.workspace, '.git'));
  // Spares the demo the offer to keep transcripts for longer.
  writeFileSync(join(demo.configDir, 'settings.json'), '{ "cleanupPeriodDays": 365 }\n');

  const inJson = (path: string): string => JSON.stringify(path).slice(1, -1);
  for (const name of readdirSync(join(source, 'transcripts'))) {
    const text = readFileSync(join(source, 'transcripts', name), 'utf8')
      .replaceAll('{{workspace}}', () => inJson(demo.workspace))
      .replaceAll('{{store}}', () => inJson(store))
      .replace(/{{(\d+) days ago}}/g, (_, days: string) =>
        new Date(Date.now() - Number(days) * DAY).toISOString().slice(0, 10),
      );
    writeFileSync(join(dirname(store), name), text);
  }
  return demo;
}
