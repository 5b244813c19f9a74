import { cpSync, mkdirSync, readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './editors.mjs';

const DEMO = join(ROOT, 'media', 'demo');
const DAY = 24 * 60 * 60 * 1000;

/**
 * Lays the demo out under an existing folder, as Claude Code would have left it. Its transcripts hold
 * `{{workspace}}`, `{{store}}` and `{{N days ago}}` in place of paths and dates.
 */
export function copyDemo(folder) {
  const root = realpathSync.native(folder);
  const workspace = join(root, 'bakery');
  const configDir = join(root, 'claude');
  const project = join(configDir, 'projects', workspace.replace(/[^a-zA-Z0-9]/g, '-'));
  const store = join(project, 'memory');
  mkdirSync(project, { recursive: true });
  cpSync(join(DEMO, 'workspace'), workspace, { recursive: true });
  cpSync(join(DEMO, 'memory'), store, { recursive: true });

  const inJson = (path) => JSON.stringify(path).slice(1, -1);
  for (const name of readdirSync(join(DEMO, 'transcripts'))) {
    const text = readFileSync(join(DEMO, 'transcripts', name), 'utf8')
      .replaceAll('{{workspace}}', () => inJson(workspace))
      .replaceAll('{{store}}', () => inJson(store))
      .replace(/{{(\d+) days ago}}/g, (_, days) =>
        new Date(Date.now() - days * DAY).toISOString().slice(0, 10),
      );
    writeFileSync(join(project, name), text);
  }
  return { workspace, configDir, store, stateDir: join(root, 'state') };
}
