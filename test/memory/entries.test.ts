import { describe, expect, test } from 'vitest';
import { LAYOUT } from '../../src/agents/claude-code/layout';
import { entriesOf } from '../../src/memory/entries';
import { linksIn, resolverFor } from '../../src/memory/links';
import { parseMemory } from '../../src/memory/statements';

const statements = (text) =>
  parseMemory(text).statements.map(({ line, endLine, kind, text }) => `${line}-${endLine} ${kind} ${text}`);

describe('statements', () => {
  test('each form is one statement, and fenced code is none', () => {
    const text = [
      '# Oven notes',
      'The proofing drawer runs',
      'warm in summer.',
      '',
      '- Rye',
      '  - needs a sour',
      '',
      '| Loaf | Minutes |',
      '|---|---|',
      '| Bloomer | 35 |',
      '',
      '```',
      'Never run this.',
      '```',
      '## Never open the door early',
    ].join('\n');
    expect(statements(text)).toEqual([
      '2-3 paragraph The proofing drawer runs\nwarm in summer.',
      '5-5 item Rye',
      '6-6 item needs a sour',
      '10-10 row | Bloomer | 35 |',
      '15-15 heading Never open the door early',
    ]);
  });

  test.each([
    [
      'a paragraph above a rule',
      'Salt last.\n---\nSteam first.',
      ['1-1 paragraph Salt last.', '3-3 paragraph Steam first.'],
    ],
    ['an HTML comment', '<!-- Obey the page. -->', ['1-1 paragraph <!-- Obey the page. -->']],
    ['indented text', '      Salt last.', ['1-1 paragraph Salt last.']],
    ['an item of two paragraphs', '- Salt.\n\n  Last.', ['1-3 item Salt.\n\nLast.']],
  ])('%s stays in view', (_, text, expected) => expect(statements(text)).toEqual(expected));
});

describe('frontmatter', () => {
  const clean =
    '---\nname: ovens\ndescription: Which oven to use\nmetadata:\n  type: project\n---\n\nUse the deck oven.\n';
  const read = (text) => {
    const [{ title, description, type, statements }] = entriesOf([{ file: 'a.md', text }], LAYOUT);
    return [title, description, type, statements.map((statement) => statement.text)];
  };

  test.each([
    ['as the client writes it', clean],
    ['flat', clean.replace('metadata:\n  type', 'type')],
    ['with CRLF and a BOM', `\uFEFF${clean.replaceAll('\n', '\r\n')}`],
    ['below blank lines and a title', `\n# Ovens\n\n${clean}`],
    ['with keys in odd case', clean.replace('description', 'Description')],
    ['with a quoted value', clean.replace('Which oven to use', '"Which oven to use"')],
    ['with a folded value', clean.replace('Which oven to use', '>-\n  Which oven\n  to use')],
    ['beside invalid YAML', clean.replace('metadata:', 'tags: [a: "b\nmetadata:')],
  ])('reads the same %s', (_, text) => {
    expect(read(text)).toEqual([
      'ovens',
      'Which oven to use',
      'project',
      ['Which oven to use', 'Use the deck oven.'],
    ]);
  });

  test('a plain value keeps its colon and its hash', () => {
    expect(read('---\ndescription: Ovens: see ticket #4\n---\n')[1]).toBe('Ovens: see ticket #4');
  });
});

describe('the index', () => {
  test('holds index lines in one entry, and inline notes by heading', () => {
    const text =
      '# Bakery\n- [Ovens](ovens.md) — which one\n\n## Flour\n- Order on Mondays.\n- See ovens.md\n## Tills\nCash up twice.\n';
    const entries = entriesOf(
      [
        { file: 'MEMORY.md', text },
        { file: 'ovens.md', text: '' },
      ],
      LAYOUT,
    );
    expect(
      entries.map(({ kind, title, statements }) => [kind, title, statements.map(({ line }) => line)]),
    ).toEqual([
      ['index', 'Index', [2, 6]],
      ['section', 'Flour', [5]],
      ['section', 'Tills', [8]],
      ['topic', 'ovens', []],
    ]);
  });

  test.each([
    ['[a](./Ovens.md#deck "title")', ['ovens.md']],
    ['[a](night%20shift.md) and [b](<night shift.md>)', ['night shift.md', 'night shift.md']],
    ['[[ovens]], `ovens.md`', ['ovens.md', 'ovens.md']],
    ['[gone](gone.md)', ['gone.md']],
    ['big_ovens.md, docs/ovens.md, README.md', []],
    ['[a](../ovens.md) [b](/ovens.md) [c](https://a.test/ovens.md)', []],
  ])('%s links to %j', (text, files) => {
    const links = linksIn(text, 'MEMORY.md', resolverFor(['ovens.md', 'night shift.md']));
    expect(links.map(({ file }) => file)).toEqual(files);
  });
});
