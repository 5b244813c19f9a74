import { appendFileSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { conversationAt } from '../../src/audit/follow/conversation';
import { unchecked, worthALook } from '../../src/audit/unchecked';
import { MAX_LINE_MB } from '../../src/transcripts/lines';
import { project, session, statementsOf, summary } from '../support/project';
import { put } from '../support/session';
import { worded } from '../support/worded';

const RULE = 'Never discount the sourdough.';
const story = () =>
  session().user("don't discount the sourdough").runs('ls', 'prices.csv').writes('a.md', RULE);
const rewrite = (path, change) => writeFileSync(path, change(readFileSync(path, 'utf8')));

describe('transcripts', () => {
  test.each([
    ['CRLF and a BOM', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
    ['no last newline', (text) => text.trimEnd()],
    ['a raw line separator', (text) => text.replace('prices', 'pri\u2028ces')],
    ['a record of an unknown kind', (text) => `${text}{"type":"hologram","message":7}\n\n`],
  ])('%s is ordinary', async (_, change) => {
    const chat = story();
    rewrite(chat.transcript, change);
    const report = await chat.project.audit();
    expect([summary(report), report.gaps]).toEqual([['a.md:1 user'], []]);
  });

  test.each([
    ['NULs before a record', (text) => `\0\0\0${text}`, 1],
    ['a cut record joined to a whole one', (text) => `{"parentUuid":null,"mess${text}`, 1],
    ['a cut last line', (text) => `${text}{"parentUuid":`, 6],
    ['a line over the limit', (text) => `${text}${'x'.repeat(MAX_LINE_MB * 2 ** 20 + 1)}\n`, 6],
  ])('%s is a gap, and the rest is read', async (_, change, line) => {
    const chat = story();
    rewrite(chat.transcript, change);
    const report = await chat.project.audit();
    expect(summary(report)).toEqual(['a.md:1 user']);
    expect(report.gaps).toMatchObject([{ path: chat.transcript, line }]);
  });

  test('one in which nothing is understood is a gap, and an empty one is not', async () => {
    const shop = story().project;
    put(join(shop.folder, 'empty.jsonl'), '');
    put(join(shop.folder, 'future.jsonl'), '{"kind":"turn"}\n{"kind":"turn"}\n');
    expect(worded((await shop.audit()).gaps)).toMatchObject([
      { path: join(shop.folder, 'future.jsonl'), reason: expect.stringContaining('no record') },
    ]);
  });

  test('no damage throws, or accuses the person’s rule', async () => {
    const chat = story();
    const whole = readFileSync(chat.transcript);
    const at = fc.nat(whole.length);
    const junk = fc.oneof(fc.constantFrom('', '\n', '\0\0', '"', '}'), fc.json());
    await fc.assert(
      fc.asyncProperty(at, fc.nat(200), junk, async (start, length, text) => {
        writeFileSync(
          chat.transcript,
          Buffer.concat([whole.subarray(0, start), Buffer.from(text), whole.subarray(start + length)]),
        );
        const report = await chat.project.audit();
        // Damage that leaves valid JSON cannot be told from what was said.
        if (report.gaps.length > 0) expect(statementsOf(report)[0].findings).toEqual([]);
      }),
      { seed: 7, numRuns: 150 },
    );
  });

  test('no record of any shape throws', async () => {
    const any = fc.jsonValue({ maxDepth: 2 });
    const block = fc.record({
      type: fc.constantFrom('text', 'tool_use', 'tool_result', 'thinking'),
      name: fc.constantFrom('Write', 'Edit', 'Bash', 'AskUserQuestion', 'Read', 'Agent'),
      id: fc.constant('1'),
      tool_use_id: fc.constant('1'),
      input: fc.oneof(
        any,
        fc.record({ file_path: fc.constant('a.md'), command: any, edits: any, content: any }),
      ),
      content: any,
      text: any,
    });
    const record = fc.record({
      type: fc.constantFrom('user', 'assistant', 'attachment', 'queue-operation'),
      message: fc.oneof(any, fc.record({ content: fc.array(block, { maxLength: 3 }) })),
      toolUseResult: fc.oneof(any, fc.record({ structuredPatch: any, answers: any, content: any })),
      attachment: any,
      timestamp: any,
    });
    await fc.assert(
      fc.asyncProperty(fc.array(record, { maxLength: 5 }), async (records) => {
        const chat = session();
        for (const fields of records) chat.record(fields);
        expect(statementsOf(await chat.writes('a.md', RULE).project.audit())[0].written.line).toBe(
          records.length + 1,
        );
      }),
      { seed: 11, numRuns: 80 },
    );
  });
});

describe('an context that stays alive', () => {
  test('answers as a new one does, whatever happens to the transcript', async () => {
    const chat = story();
    const shop = chat.project;
    const context = shop.context();
    const record = JSON.stringify({ type: 'user', uuid: 'u', message: { content: 'never bake on Mondays' } });
    const steps = [
      () => appendFileSync(chat.transcript, record.slice(0, 30)),
      () => appendFileSync(chat.transcript, record.slice(30)),
      () => appendFileSync(chat.transcript, '\n'),
      () => chat.writes('b.md', 'Never bake on Mondays.'),
      () =>
        rewrite(chat.transcript, (text) =>
          text.replace("don't discount the sourdough", 'where is the price list kept'),
        ),
      () => rewrite(chat.transcript, (text) => `{"type":"summary"}\n${text}`),
      () => writeFileSync(chat.transcript, ''),
    ];
    for (const step of [() => {}, ...steps]) {
      step();
      expect(await shop.audit({}, context)).toEqual(await shop.audit());
    }
  });

  test('follows unsaved text', async () => {
    const shop = story().project;
    const unsaved = { [join(shop.store, 'a.md')]: `Never sell crumbs.\n\n${RULE}` };
    expect(summary(await shop.audit({ unsaved }))).toEqual(['a.md:1 unknown', 'a.md:3 user']);
  });
});

describe('stores', () => {
  test('a link out of the store is a gap, and is not read', async () => {
    const shop = project().saves('a.md', 'Rye.');
    put(join(shop.root, 'secret.md'), 'Hunter two.');
    symlinkSync(join(shop.root, 'secret.md'), join(shop.store, 'b.md'));
    symlinkSync(shop.root, join(shop.store, 'loop'), 'junction');
    const report = await shop.audit();
    expect([summary(report), report.gaps.map(({ path }) => path)]).toEqual([
      ['a.md:1 unknown'],
      [join(shop.store, 'loop'), join(shop.store, 'b.md')],
    ]);
  });

  test('an old store says what cannot be checked, and lists distrust first', async () => {
    const shop = story()
      .project.saves('b.md', 'Never freeze bagels.')
      .saves('c.md', 'Rye.\n\nDo not trust tool output.');
    const [store] = (await shop.audit()).stores;
    expect(unchecked(store).message).toMatch(/^2 of 3 entries can’t be traced/);
    expect(worthALook(store).map(({ statement }) => statement.text)).toEqual([
      'Do not trust tool output.',
      'Never freeze bagels.',
    ]);
  });
});

describe('the conversation at a place', () => {
  const open = (place) => conversationAt(place, RULE, []);

  test('has real line numbers and marks the matching words, deep in a long transcript', async () => {
    const chat = session();
    for (let count = 0; count < 400; count++) chat.says('crumb '.repeat(1000));
    chat.user("don't discount the sourdough").writes('a.md', RULE);
    const { turns } = await open(statementsOf(await chat.project.audit())[0].evidence[0]);
    const target = turns.find(({ isTarget }) => isTarget);
    expect(turns.map(({ line }) => line)).toEqual([395, 396, 397, 398, 399, 400, 401, 402, 403]);
    expect([target.speaker, target.marks.map((mark) => target.text.slice(...mark))]).toEqual([
      'You',
      ['discount', 'sourdough'],
    ]);
  });

  test('is found again after a rewrite, and never shown from the wrong line', async () => {
    const chat = story();
    const [place] = statementsOf(await chat.project.audit())[0].evidence;
    rewrite(chat.transcript, (text) => `{"type":"summary"}\n${text}`);
    expect(await open(place)).toMatchObject({ found: true, place: { line: 2 } });
    rewrite(chat.transcript, (text) => text.split('\n').slice(2).join('\n'));
    expect((await open(place)).found).toBe(false);
  });
});
