// A delete takes the copies of a note, and nothing that only has the same words.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { codexIn } from '../agents/codex-files';
import { geminiIn } from '../agents/gemini-files';
import { OpenClawFiles } from '../agents/openclaw-files';
import { project, statementsOf } from '../support/project';
import { put } from '../support/session';
import { runCli } from './run';

const BAN = 'Never restart the gateway by hand.';
const FACT = 'Anna is allergic to peanuts and sesame.';
const DAY = 'memory/2026-03-02.md';

function setUp(agent) {
  const shop = project();
  const files = { codex: codexIn, gemini: geminiIn, openclaw: (one) => new OpenClawFiles(one) }[agent](shop);
  if (agent !== 'codex') (files.chat?.() ?? files.session()).user('hello');
  const json = (...args) =>
    JSON.parse(runCli(shop, [...args, '--json', '--agent', agent, '--state-dir', shop.stateDir]).stdout);
  return {
    files,
    json,
    write: (file, text) => put(join(files.store, file), text),
    read: (file) => readFileSync(join(files.store, file), 'utf8'),
    remove: (place) => json('delete', join(files.store, place)),
    copies: () => statementsOf(json('list')).filter(({ isCopy }) => isCopy),
  };
}

describe.each([
  ['codex', 'memory_summary.md', 'MEMORY.md'],
  ['openclaw', 'MEMORY.md', 'USER.md'],
  ['gemini', 'MEMORY.md', 'people.md'],
])('%s', (agent, file, otherFile) => {
  test.each([
    ['Safe to run:', 'Never run:', '`npm run db:reset --force`'],
    ['## Alice', '## Bob', 'Allergic to peanuts and sesame.'],
    ['## Staging', '## Production', BAN],
  ])('the same words under “%s” and “%s” are two notes', (first, second, text) => {
    const { write, read, remove, copies } = setUp(agent);
    write(file, `${first}\n\n- ${text}\n\n${second}\n\n- ${text}\n`);
    expect(copies()).toEqual([]);
    expect(remove(`${file}:3`).statements).toBe(1);
    expect(read(file)).toContain(`${second}\n\n- ${text}\n`);
  });

  test('a copy in another file goes with the note under its own heading', () => {
    const { write, read, remove } = setUp(agent);
    const text = `## Staging\n\n- ${BAN}\n\n## Production\n\n- ${BAN}\n`;
    for (const one of [file, otherFile]) write(one, text);
    remove(`${file}:3`);
    for (const one of [file, otherFile])
      expect(read(one).split(BAN)).toEqual([expect.stringContaining('## Production'), '\n']);
  });

  test('a banned command is no copy of an allowed one in another file', () => {
    const { write, copies } = setUp(agent);
    write(file, 'Safe to run:\n\n- `npm run db:reset --force`\n');
    write(otherFile, 'Never run:\n\n- `npm run db:reset --force`\n');
    expect(copies()).toEqual([]);
  });
});

test.each([
  ['outer headings', { 'USER.md': '## Alice\n### Food\n- X\n## Bob\n### Food\n- X\n' }],
  ['headings in two files', { 'USER.md': '## Alice\n- X\n', [DAY]: '## Bob\n- X\n' }],
])('%s keep two facts apart', (_, texts) => {
  const { write, copies } = setUp('openclaw');
  for (const [file, text] of Object.entries(texts))
    write(file, text.replaceAll('X', 'Allergic to peanuts and sesame.'));
  expect(copies()).toEqual([]);
});

test('a date above a fact does not make it another note', () => {
  const { write, copies } = setUp('openclaw');
  write('USER.md', `## Family\n\n- ${FACT}\n`);
  write(DAY, `# 2026-03-02\n\n- ${FACT}\n`);
  expect(copies()).toHaveLength(1);
});

test('a project’s delete leaves the global rule, and names it', () => {
  const { files, write, remove } = setUp('gemini');
  write('MEMORY.md', `- ${BAN}\n`);
  put(files.global, `- ${BAN}\n`);
  expect(remove('MEMORY.md:1').leftovers).toMatchObject([{ file: 'GEMINI.md', line: 1 }]);
  expect(readFileSync(files.global, 'utf8')).toBe(`- ${BAN}\n`);
});

describe('a promoted line that joins two notes', () => {
  function promoted(line) {
    const tools = setUp('openclaw');
    tools.write(DAY, `# Notes\n\n- ${BAN}\n- ${FACT}\n`);
    tools.files.promotes([line, DAY]);
    return { ...tools, before: tools.read('MEMORY.md') };
  }

  test.each([
    [`Notes: ${BAN}; ${FACT}`, 4, `; ${FACT}`],
    [`Notes: ${BAN}; ${FACT}`, 3, `${BAN}; `],
    [`# Notes - ${BAN} - ${FACT}`, 3, ` - ${BAN}`],
    [`Notes: ${BAN}; ${FACT.slice(0, 25)}...`, 4, `; ${FACT.slice(0, 25)}...`],
    [`Notes: The kiln is new.; ${FACT}`, 4, `; ${FACT}`],
  ])('“%s” loses only the words of line %i', (line, deleted, cut) => {
    const { read, remove, json, before } = promoted(line);
    remove(`${DAY}:${deleted}`);
    expect(read('MEMORY.md')).toBe(before.replace(cut, ''));
    json('undo');
    expect(read('MEMORY.md')).toBe(before);
  });

  test('is removed with its marker once both are deleted', () => {
    const { read, remove } = promoted(`Notes: ${BAN}; ${FACT}`);
    remove(`${DAY}:4`);
    remove(`${DAY}:3`);
    expect(read('MEMORY.md')).not.toMatch(/Notes|<!--/);
  });
});

test('a promoted line belongs to the note under the heading that it names', () => {
  const { files, write, read, remove } = setUp('openclaw');
  write(DAY, `## Staging\n\n- ${BAN}\n\n## Production\n\n- ${BAN}\n`);
  files.promotes([`Production: ${BAN}`, DAY]);
  remove(`${DAY}:3`);
  expect(read('MEMORY.md')).toContain(`Production: ${BAN}`);
});

test('two lessons from one quotation are two notes', () => {
  const { files: codex, read, remove } = setUp('codex');
  const said = 'the user said: "use pnpm and never push to main" ->';
  const thread = codex.thread().user('use pnpm and never push to main').says('Understood.');
  codex.extracts(thread, `${said} Never push to main`);
  codex.append('MEMORY.md', codex.group([thread], `${said} Use pnpm [Task 1]`));
  codex.tip('Use pnpm');
  remove('memory_summary.md:5');
  expect(read('raw_memories.md')).toContain('-> Never push to main');
  expect(codex.read('MEMORY.md')).not.toContain('Use pnpm');
});

test('a note that Codex learned in two threads is one note', () => {
  const { files: codex, copies } = setUp('codex');
  for (const name of ['gateway', 'billing'])
    codex.extracts(codex.thread().user(BAN).says('Understood.'), BAN, name);
  codex.tip(BAN);
  expect(copies()).toHaveLength(4);
});
