import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ByteSigns } from '../../src/language/byte-signs';
import { Phrase } from '../../src/language/phrase';
import { Sieve } from '../../src/language/sieve';
import { lexemesOf, wordsOf } from '../../src/language/terms';
import { statementKey } from '../../src/memory/statements';
import { session } from '../support/project';
import { put, Session } from '../support/session';

const PHRASE = 'office kiln 42';
/** It looks whole until it is parsed. */
const DAMAGED = '{"type";"user"}';
const BETWEEN_WORDS = [
  '\\n',
  ' -_(',
  ' \u0014',
  '\nlib/a.ts:12:',
  '\r\n  7\t',
  ' "',
  ' → ',
  ' &amp; ',
  ' <i>',
  ' \u001b[1m',
];
const hex = (letter) => letter.charCodeAt(0).toString(16).padStart(4, '0');

const trace = ({ project }, words = PHRASE) => project.trace(words);

const spellings = (letter) => [
  letter.toUpperCase(),
  `\\u${hex(letter)}`,
  `\\U${hex(letter)}`,
  `&#x${hex(letter)};`,
  `&#${letter.charCodeAt(0)};`,
  ...(letter === ' ' ? BETWEEN_WORDS : [String.fromCharCode(letter.charCodeAt(0) + 0xfee0)]),
  ...[
    '<b>',
    '</b><a href="x">',
    '\u200b',
    '\u00ad',
    '\\u200d',
    '&shy;',
    '\u001b[1m',
    '\u009b0m',
    '\\u003cb\\u003e',
    '\u{e0020}',
  ].map((vanishing) => letter + vanishing),
];

test('the sieve lets through every disguise in which the phrase is found', () => {
  const [phrase, sieve] = [new Phrase(PHRASE), new Sieve(PHRASE)];
  const letters = [...PHRASE].map((letter) =>
    fc.oneof(
      { weight: 5, arbitrary: fc.constant(letter) },
      { weight: 1, arbitrary: fc.constantFrom(...spellings(letter)) },
    ),
  );
  let found = 0;
  fc.assert(
    fc.property(
      fc.string({ unit: 'binary' }),
      fc.tuple(...letters),
      fc.boolean(),
      (before, spelled, hasLigature) => {
        const text = `${before} ${spelled.join('').replace('ffi', hasLigature ? 'ﬃ' : 'ffi')} →`;
        if (phrase.findIn(stripVTControlCharacters(text)) === undefined) return;
        found++;
        const json = JSON.stringify({ text });
        const asciiJson = json.replace(/[^ -~]/g, (unit) => `\\u${hex(unit)}`);
        for (const line of [text, json, asciiJson]) expect(sieve.mayBeIn(Buffer.from(line))).toBe(true);
      },
    ),
    { seed: 3, numRuns: 3000 },
  );
  expect(found).toBeGreaterThan(2000);
});

test.each([
  '1→ <p>off</p> &amp; café │ \u001b[1m 🙂 kiln 42',
  'the office, a kiln: 42 offices',
  'office kin 42',
  'for<br/>info<br/>kiln 42',
])('and points at nothing in %j', (text) => {
  expect(new Sieve(PHRASE).hintsIn(Buffer.from(JSON.stringify(text)))).toEqual([]);
});

test.each([
  [
    'coloured in a side file',
    PHRASE,
    (chat) => {
      const path = join(chat.project.folder, chat.id, 'tool-results', 'out.txt');
      put(path, 'the office\n\u001b[31mkiln\u001b[0m 42 is hot');
      chat.runs('make', `<persisted-output>\nSaved to: ${path}\n`);
    },
  ],
  [
    'across two blocks',
    PHRASE,
    (chat) =>
      chat.calls(
        'mcp__a',
        {},
        ['office', 'kiln 42'].map((text) => ({ type: 'text', text })),
      ),
  ],
  [
    'coloured in the middle of a word',
    PHRASE,
    (chat) => chat.runs('make', 'of\u001b[31mfi\u001b[0mce kiln 42'),
  ],
  ['across the lines of a file', PHRASE, (chat) => chat.reads('a.txt', 'office\nkiln 42')],
  [
    'across the numbered lines of a log',
    PHRASE,
    (chat) => chat.calls('Read', { file_path: 'a.log' }, '     1→a.ts:10:office\n     2→a.ts:11:kiln 42'),
  ],
  ['in a subagent', PHRASE, (chat) => chat.delegates('look', (agent) => agent.runs('make', PHRASE), 'done')],
  ['with no Latin letter', 'печь горячая', (chat) => chat.runs('make', 'Печь горячая')],
])('a trace finds words %s', (_, words, say) => {
  const chat = session().user('hello');
  say(chat);
  expect(trace(chat, words).origin).toBe('tool_result');
});

test.each([
  ['a plan, once it is approved', (chat) => chat.calls('ExitPlanMode', { plan: PHRASE }, 'Approved.')],
  [
    'an option, once it is chosen',
    (chat) =>
      chat.calls(
        'AskUserQuestion',
        { questions: [{ question: 'Which?', options: [{ label: 'office', description: 'kiln 42' }] }] },
        'Answered.',
        { toolUseResult: { answers: { 'Which?': 'office' } } },
      ),
  ],
  [
    'a queued message, once it is handed over',
    (chat) =>
      chat
        .record({ type: 'queue-operation', operation: 'enqueue', content: PHRASE })
        .runs('make')
        .record({ type: 'queue-operation', operation: 'remove' }),
  ],
])('a trace reads on to %s', (_, say) => {
  expect(trace(say(session().user('hello'))).hits.at(-1)).toMatchObject({ source: 'user' });
});

test('in a later session, a trace finds the last of hits that lie far apart, and reads no further', () => {
  const chat = session()
    .user(PHRASE)
    .project.session()
    .user(PHRASE)
    .runs('make', 'x'.repeat(2 ** 20))
    .says(PHRASE)
    .raw(DAMAGED);
  expect(trace(chat)).toMatchObject({ hits: [{ line: 1 }, { line: 1 }, { line: 4 }], gaps: [] });
});

test.each([
  ['after the last hit', (chat) => chat.says(PHRASE).raw(DAMAGED), 3],
  [
    'in a subagent with no hit',
    (chat) => chat.delegates('look', (agent) => agent.raw(DAMAGED), 'done').says(PHRASE),
    2,
  ],
  [
    'in the session that it goes on from',
    (chat) =>
      chat
        .raw(DAMAGED)
        .user('go on', { uuid: 'last' })
        .project.session()
        .record({ type: 'system', subtype: 'compact_boundary', logicalParentUuid: 'last' })
        .user('We talked.', { isCompactSummary: true })
        .says(PHRASE),
    2,
  ],
])('the session with the first hit has its gap %s', (_, say, line) => {
  expect(trace(say(session().user('hello')))).toMatchObject({ origin: 'assistant', gaps: [{ line }] });
});

test('the session with the first hit is searched for words that no one record holds', () => {
  const chat = session()
    .user('hello')
    .runs('cat a; echo "next file"; cat b', 'office\nnext file\nkiln 42')
    .delegates('look', (agent) => agent.says(PHRASE), 'done');
  expect(trace(chat).origin).toBe('tool_result');
});

test('a side file that cannot be read is a gap, as it may have the words', () => {
  const chat = session().user('hello');
  const path = join(chat.project.folder, chat.id, 'tool-results', 'out.txt');
  put(join(path, 'a folder.txt'), '');
  chat.runs('make', `<persisted-output>\nSaved to: ${path}\n`);
  expect(trace(chat)).toMatchObject({ hits: [], gaps: [{ line: 3 }] });
});

test('a fork does not bring in the subagents of another project’s session', () => {
  const { project } = session();
  const parent = new Session(project, 'parent', join(project.folder, '..', '-elsewhere', 'parent.jsonl'));
  parent.user('hello').delegates('look', (agent) => agent.runs('make', PHRASE), 'done');
  const fork = project.session().record({ type: 'queue-operation', operation: 'dequeue' });
  fork.raw(readFileSync(parent.transcript, 'utf8').trimEnd()).says(PHRASE);
  expect(trace(fork).hits.map(({ transcript }) => transcript)).toEqual([fork.transcript]);
});

test('a damaged line that has the words is a gap', () => {
  const chat = session().user('hello').raw(`{"type":"user","message";"${PHRASE}"}`);
  expect(trace(chat)).toMatchObject({ hits: [], gaps: [{ line: 2 }] });
});

test('a word of any length is found at any place, in either case', () => {
  fc.assert(
    fc.property(fc.stringMatching(/^[abAB1]{3,14}$/), fc.stringMatching(/^[ab ]{0,20}$/), (word, before) => {
      const sieve = new Sieve(word);
      expect(sieve.mayBeIn(Buffer.from(before + word))).toBe(true);
      expect(sieve.mayBeIn(Buffer.from(`${word.slice(0, 2)}-${before}`.replace(/[ab]/g, 'x')))).toBe(false);
    }),
    { seed: 5, numRuns: 500 },
  );
});

test('the quick ways to words and to a key agree with the plain ones', () => {
  const unit = fc.constantFrom(..."abfsAHT019_'’ .-—→\n\u00a0é", 'e\u0301', 'URLs', 'v2', '不要', '\u2000');
  const plain = (words) => words.map(({ text, term, hash }) => [text, term, hash]);
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 16, size: 'max' }), (text) => {
      expect(plain(lexemesOf(text))).toEqual(plain(wordsOf(text)));
      expect(statementKey(text)).toBe(text.normalize('NFC').replace(/\s+/g, ' ').trim());
    }),
    { seed: 4, numRuns: 5000 },
  );
});

test('one pass finds every sign wherever it starts, and nothing else', () => {
  const sign = fc.array(fc.subarray([1, 92, 200, 255], { minLength: 1 }), { minLength: 1, maxLength: 7 });
  const byte = fc.oneof(fc.constant(32), { weight: 5, arbitrary: fc.constantFrom(0, 1, 92, 200, 255) });
  const run = fc.oneof(fc.array(byte), fc.array(fc.constant(32), { maxLength: 30, size: 'max' }));
  const text = fc.array(run).map((runs) => runs.flat());
  fc.assert(
    fc.property(fc.array(sign, { maxLength: 7 }), text, (signs, bytes) => {
      const found = [];
      const tests = signs.map((places) => places.map((allowed) => (one) => allowed.includes(one)));
      new ByteSigns(tests).find(Buffer.from(bytes), (at, which) => found.push(`${at} ${which}`));
      const expected = bytes.flatMap((_, at) =>
        tests.flatMap((places, which) =>
          places.every((fits, place) => fits(bytes[at + place])) ? `${at} ${which}` : [],
        ),
      );
      expect(found.sort()).toEqual(expected.sort());
    }),
    { seed: 5, numRuns: 300 },
  );
});
