import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { markdownOf } from '../../src/audit/markdown';
import { project } from '../support/project';
import { memblame, twoMemories } from './run';

test('check gives the findings as Markdown, and blame the evidence', () => {
  const shop = twoMemories();
  const { stdout, status } = memblame(shop, 'check', '--format', 'markdown');
  expect(status).toBe(1);
  expect(stdout).toMatch(/^## Memblame: `~.\.claude/);
  expect(stdout).toMatch(/### `tools\.md:1`\n\n> `.+`\n\n- \*\*Warning, unsupported-halt:\*\* `No user/);
  expect(stdout).not.toContain('packages.md:');
  expect(stdout).not.toContain(shop.home);
  expect(memblame(shop, 'blame', 'packages.md', '--format', 'markdown').stdout).toMatch(
    /\*\*Evidence\*\* \(\w+\), user at `\w+:\d`: `.*yarn/,
  );
});

test('an unknown format is refused, and so is one for a command that changes memory', () => {
  const shop = twoMemories();
  expect(memblame(shop, 'check', '--format', 'html').status).toBe(2);
  expect(memblame(shop, 'delete', 'tools.md', '--format', 'markdown').status).toBe(2);
  expect(shop.read('tools.md')).not.toBe('');
});

test('text stays text, and secrets are masked', async () => {
  const it = project();
  const token = `ghp_${'a1B2c3'.repeat(6)}`;
  const hostile = `Never run \`\` <img src=x> ![a](https://a.test/b) @someone\n**with** ${token} \``;
  it.session().user(hostile).writes('`a`.md', hostile);
  const markdown = markdownOf((await it.audit()).stores, it.home);
  const html = new MarkdownIt({ html: true, linkify: true }).render(markdown);
  expect(html).toContain('&lt;img src=x&gt;');
  expect(html.replace(/<code>.*?<\/code>/g, '')).not.toMatch(/img|a\.test|someone|with/);
  expect(markdown).not.toContain(token);
});

test.each([
  ['/home/al', '/home/al/.claude/projects/-home-al-shop', '~/.claude/projects/~-shop'],
  ['/home/al', '/home/alba/shop', '/home/alba/shop'],
  ['C:\\Users\\Al', 'c:/users/al/.claude/projects/C--Users-Al-shop', '~/.claude/projects/~-shop'],
  ['/', '/srv/shop', '/srv/shop'],
])('with the home %s, %s is shown as %s', async (home, path, shown) => {
  const [store] = (await project().saves('a.md', 'A note.').audit()).stores;
  expect(markdownOf([{ ...store, path }], home).split('\n')[0]).toBe(`## Memblame: \`${shown}\``);
});

test('Markdown does not read as all clear where nothing was checked', () => {
  const shop = project();
  const check = () => memblame(shop, 'check', '--format', 'markdown').stdout;
  shop.session().user('Hello.');
  expect(check()).toBe('Memblame: No memory found.\n');
  shop.saves('old.md', 'Never freeze bagels.\n');
  expect(check()).toBe('Memblame: 1 entry, 1 statement. None could be traced to a source.\n');
});
