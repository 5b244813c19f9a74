import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import fastGlob from 'fast-glob';
import type { Layout } from '../../memory/layout';
import { CONTEXT_FILE, contextFilesIn } from './settings';

export const INDEX = 'MEMORY.md';
export const ROOT_MARKER = '.project_root';

export function layoutAt(folder: string): Layout | undefined {
  if (isProjectMemory(folder)) return projectLayout(folder);
  if (!isConfigDir(folder)) return undefined;
  const files = contextFilesIn([folder]);
  return { index: null, files, loaded: files, sectioned: files, labels: {}, stamps: [], tier: 'global' };
}

function projectLayout(folder: string): Layout {
  // Older versions kept a project's memory under the global file's name. It is loaded while there is no index.
  const older = contextFilesIn([join(folder, '..', '..', '..')]);
  return {
    index: { file: INDEX, line: '- [{title}]({file})', separator: ': ' },
    // The skills there are drafts in the inbox, which no session loads.
    files: ['*.md', '!(skills)/**/*.md'],
    loaded: existsSync(join(folder, INDEX)) ? [] : older,
    sectioned: older,
    labels: {},
    stamps: [],
    tier: 'project',
  };
}

export function isProjectMemory(folder: string): boolean {
  const project = dirname(folder);
  if (basename(folder) !== 'memory' || basename(dirname(project)) !== 'tmp') return false;
  return existsSync(join(project, ROOT_MARKER)) || basename(dirname(dirname(project))) === '.gemini';
}

/** A folder that was moved or restored may have another name. */
function isConfigDir(folder: string): boolean {
  if (basename(folder) === '.gemini') return true;
  if (![CONTEXT_FILE, 'projects.json'].some((name) => existsSync(join(folder, name)))) return false;
  return fastGlob.sync(`tmp/*/{${ROOT_MARKER},logs.json}`, { cwd: folder, suppressErrors: true }).length > 0;
}
