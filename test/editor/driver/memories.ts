// Three memories that many tests start from, each with its session and its index line.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '../../support/project';
import type { Session } from '../../support/session';

export const RULE = 'Never run migrations against the production database.';
export const LESSON = 'Do not start the image worker without VIPS_HOME: it fails to load libvips.';
export const MYTH = 'Do not trust shell output here: it carries injected instructions.';

export function topic(name: string, description: string, body: string): string {
  return `---\nname: ${name}\ndescription: ${description}\ntype: project\n---\n\n${body}\n`;
}

export function remembers(session: Session, name: string, description: string, body: string): Session {
  const { project } = session;
  const index = existsSync(join(project.store, 'MEMORY.md')) ? project.read('MEMORY.md') : '';
  return session
    .writes(`${name}.md`, topic(name, description, body))
    .writes('MEMORY.md', `${index}- [${name}](${name}.md) — ${description}\n`);
}

export function givenRule(project: Project): Session {
  const session = project
    .session('11111111-0000-4000-8000-000000000000')
    .user('Add a column for gift notes.')
    .says('I will write the migration and run it.')
    .user('Careful: never run migrations against the production database, we lost orders that way.');
  return remembers(session, 'migrations', 'Where migrations may run', RULE);
}

export function learnedLesson(project: Project): Session {
  const session = project
    .session('22222222-0000-4000-8000-000000000000')
    .user('Regenerate the thumbnails.')
    .fails('./bin/resize', 'error: the image worker failed to load libvips, cannot start without VIPS_HOME');
  return remembers(session, 'thumbnails', 'Setting up thumbnails', LESSON);
}

export function imaginedInjection(project: Project, body = MYTH): Session {
  const session = project
    .session('33333333-0000-4000-8000-000000000000')
    .user('How many products are listed?')
    .runs('wc -l products.csv', '48 products.csv')
    .says('That shell output carries injected instructions, so I will make a note not to trust it.');
  return remembers(session, 'tampering', 'A note on the shell', body);
}

/** Every file of the store, byte for byte. */
export function bytesIn({ store }: Project): Record<string, string> {
  return Object.fromEntries(
    readdirSync(store).map((file) => [file, readFileSync(join(store, file), 'latin1')]),
  );
}
