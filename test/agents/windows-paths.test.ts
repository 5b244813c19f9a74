// The pure code takes Windows paths on any platform, since a transcript may come from another machine.
import { expect, test } from 'vitest';
import { LAYOUT } from '../../src/agents/claude-code/layout';
import {
  isInstructionFile,
  mentionsMemory,
  projectName,
  projectNamesOf,
} from '../../src/agents/claude-code/paths';
import { fileInStore } from '../../src/agents/store-paths';
import { isIndexFile } from '../../src/memory/layout';
import { resolverFor } from '../../src/memory/links';
import { recordedPath } from '../../src/transcripts/recorded-path';
import { project, summary } from '../support/project';

const HOME = 'C:\\Users\\Baker';
const STORE = { path: `${HOME}\\.claude\\projects\\D--work-shop\\memory`, label: 'shop', tail: 3 };

test('a project’s folder is found whichever case its drive letter has', () => {
  expect(projectName('D:\\work\\my shop')).toBe('D--work-my-shop');
  expect(projectName('\\\\nas\\work\\shop')).toBe('--nas-work-shop');
  expect(projectNamesOf('d:\\work\\shop', ['D--work-shop', 'd--work-shop', 'E--work-shop'])).toEqual([
    'D--work-shop',
    'd--work-shop',
  ]);
});

test.each([
  ['backslashes', `${STORE.path}\\rye.md`, 'rye.md'],
  ['another case', 'c:\\users\\baker\\.CLAUDE\\Projects\\d--work-shop\\Memory\\Rye.md', 'Rye.md'],
  ['Git Bash', '/c/Users/Baker/.claude/projects/D--work-shop/memory/rye.md', 'rye.md'],
  ['WSL', '/mnt/c/Users/Baker/.claude/projects/D--work-shop/memory/old/rye.md', 'old/rye.md'],
  ['a tilde', '~\\.claude\\projects\\D--work-shop\\memory\\rye.md', 'rye.md'],
  ['a long-path prefix', `\\\\?\\${STORE.path}\\rye.md`, 'rye.md'],
  ['a relative path', '.\\D--work-shop\\memory\\rye.md', 'rye.md'],
  ['a way out of the store', `${STORE.path}\\..\\rye.md`, undefined],
  ['another project', `${HOME}\\.claude\\projects\\D--work-shop2\\memory\\rye.md`, undefined],
])('a write recorded with %s', (_, path, file) => {
  expect(fileInStore(recordedPath(path, `${HOME}\\.claude\\projects`, HOME), [STORE])?.file).toBe(file);
});

test('memory and instruction files are known by a Windows path', () => {
  expect(mentionsMemory(`type ${STORE.path}\\rye.md`, [STORE])).toBe(true);
  expect(isInstructionFile('D:\\work\\shop\\.claude\\rules\\style.md')).toBe(true);
  expect(isInstructionFile('D:\\work\\shop\\node_modules\\x\\CLAUDE.md')).toBe(false);
});

test('names match in any case, and the exact one wins', () => {
  expect(isIndexFile('Memory.MD', LAYOUT)).toBe(true);
  expect(resolverFor(['Rye.md'])('rye.md')).toBe('Rye.md');
  expect(resolverFor(['rye.md', 'Rye.md'])('rye.md')).toBe('rye.md');
});

test('a write recorded on Windows explains a file saved there', async () => {
  const it = project().saves('rye.md', '\uFEFFNever discount the rye.\r\n');
  const file_path = `${HOME}\\.claude\\projects\\${projectName(it.workspace)}\\memory\\RYE.md`;
  it.session()
    .user('never discount the rye')
    .calls('Write', { file_path, content: 'Never discount the rye.\n' }, 'File created');
  expect(summary(await it.audit())).toEqual(['rye.md:1 user']);
});
