import { join } from 'node:path';
import { put } from './session';

/** Records what the client does when the person accepts its trust dialog in a folder. */
export function clientTrusts(project, folder = project.workspace) {
  const projects = { [folder]: { hasTrustDialogAccepted: true } };
  put(join(project.home, '.claude.json'), JSON.stringify({ projects }));
  return project;
}
