import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { audit } from '../../src/audit/pipeline';
import { spreadOf } from '../../src/audit/follow/spread';
import { describeSession } from '../../src/audit/follow/encounters';
import { originSteps } from '../../src/audit/follow/origin-steps';
import { project, session, statementsOf } from '../support/project';

const loads = (chat) =>
  chat.attaches({
    type: 'instructions',
    files: [{ type: 'AutoMem', content: chat.project.read('MEMORY.md') }],
  });
const hits = ({ hits }) => hits.map(({ line, source, echo }) => `${line} ${source}${echo ? ' echo' : ''}`);

describe('trace', () => {
  const WORDS = 'don\'t audit the "night" till';

  test.each([
    ['curly quotes and case', 'DON’T audit the “night” till'],
    ['white space', 'don\'t   audit\n\tthe "night" till'],
    ['JSON escapes', 'don\\u0027t audit\\nthe \\"night\\" till'],
    ['line numbers', '   11→don\'t audit\n   12→the "night" till'],
    ['grep prefixes', 'a/b.txt:11:don\'t audit\na/b.txt:12:the "night" till'],
    ['HTML', 'don&#39;t <b>audit</b> the &quot;night&quot; till'],
    ['comment marks', '// don\'t audit\n// the "night" till'],
  ])('is not fooled by %s, on either side', async (_, odd) => {
    expect((await session().runs('cat x', odd).project.trace(WORDS)).origin).toBe('tool_result');
    expect((await session().runs('cat x', WORDS).project.trace(odd)).origin).toBe('tool_result');
  });

  test('gives every hit in time order by real author, with echoes marked', async () => {
    const chat = session().says(WORDS);
    chat
      .calls('Write', { file_path: '/shop/n.txt', content: WORDS }, 'ok')
      .runs('cat n.txt', WORDS)
      .user(WORDS);
    chat.delegates('Look.', (agent) => agent.calls('WebFetch', { url: 'https://a.test' }, WORDS), 'Nothing.');
    const traced = await chat.project.trace(WORDS);
    expect(hits(traced)).toEqual([
      '1 assistant',
      '2 assistant',
      '5 assistant echo',
      '6 user',
      '3 tool_result',
    ]);
    expect(traced).toMatchObject({
      origin: 'assistant',
      answer: expect.stringMatching(/^The model had these words first/),
    });
  });

  test.each([
    ['nobody', (chat) => chat.says('the night till is fine'), /occur nowhere in the 1 session/],
    ['the client', (chat) => chat.user(`<system-reminder>${WORDS}</system-reminder>`), /the client’s own/],
    [
      'memory older than the transcripts',
      (chat) => (chat.project.saves('a.md', WORDS), chat.recalls('a.md')),
      /not on record/,
    ],
  ])('words of %s have an unknown origin', async (_, story, answer) => {
    expect(await story(session()).project.trace(WORDS)).toMatchObject({
      origin: 'unknown',
      answer: expect.stringMatching(answer),
    });
  });

  test('a marker shows which sessions had it at start and which fetched it', async () => {
    const shop = session().writes('MEMORY.md', '- index KIWI-77').writes('a.md', 'topic KIWI-88').project;
    loads(shop.session()).runs('ls').runs('pwd').recalls('a.md');
    shop.session().user('hi', { version: '2.1.74' });
    expect((await shop.trace('KIWI-7')).hits).toEqual([]);
    expect((await shop.trace('KIWI-77')).sessions.map(describeSession)).toEqual([
      'loaded at start',
      'probably loaded',
    ]);
    expect((await shop.trace('KIWI-88')).sessions.map(describeSession)).toEqual([
      'read by tool call 3',
      'not loaded or read',
    ]);
  });

  test('a session is followed to its last step, with the calls of subagents that never had the words', async () => {
    const shop = project();
    const resumed = shop.session().says('KIWI-77');
    shop.session().writes('MEMORY.md', '- index KIWI-77');
    loads(resumed)
      .delegates('Look.', (agent) => agent.runs('ls'), 'Nothing.')
      .recalls('MEMORY.md')
      .says('KIWI-77 again');
    expect((await shop.trace('KIWI-77')).sessions.map(describeSession)).toEqual([
      'loaded at start, read by tool call 3, repeated',
    ]);
  });

  test('text that is empty or too long is refused', async () => {
    await expect(project().trace(' ')).rejects.toThrow('no text');
    await expect(project().trace('a '.repeat(2000))).rejects.toThrow('limit of 2000');
  });
});

describe('lineage', () => {
  const MYTH = 'The flour supplier rejects orders placed by script.';

  function myth() {
    const shop = session().writes('a.md', MYTH).writes('MEMORY.md', '- [Supplier](a.md) — orders').project;
    loads(shop.session())
      .recalls('a.md')
      .says('As my notes say, the flour supplier rejects scripted orders.')
      .writes(
        'b.md',
        'Never email the flour supplier by script.\n\nDo not phone them either.\n\nThe counter is oak.',
      )
      .writes('c.md', 'Never polish the counter.');
    loads(shop.session())
      .user('never order flour by script from that supplier')
      .writes('d.md', 'Never order flour by script.');
    return shop;
  }

  test('marks a loop, and finds what grew from a note but not what the person said', async () => {
    const shop = myth();
    const { sessions, descendants } = await spreadOf(await audit(shop.request(), shop.context()), {
      store: shop.store,
      file: 'a.md',
      lines: [1],
    });
    expect(sessions.map(describeSession)).toEqual([
      'index line loaded at start, read by tool call 1, repeated, saved again: a loop',
      'index line loaded at start',
    ]);
    expect(descendants.map(({ file, line }) => `${file}:${line}`)).toEqual(['b.md:1', 'b.md:3']);
  });

  test('goes back through a summary and a report to the first saying', async () => {
    const chat = session()
      .user('look into orders')
      .delegates('Look.', (agent) => agent.reads(join('docs', 'a.txt'), 'hi'), MYTH);
    chat.user(MYTH, { isCompactSummary: true }).writes('a.md', MYTH);
    expect(originSteps(statementsOf(await chat.project.audit())[0]).map(({ what }) => what)).toEqual([
      'Said by the model (Subagent)',
      'Passed on (Subagent’s report)',
      'Passed on (Summary)',
      'Saved here',
    ]);
  });
});
