import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { label, markedMarkdown } from '../../src/editor/plain-text';
import { decidingPart, withSharedWords } from '../../src/language/shared-words';

test.each([
  [
    'ok, never restart the gateway at noon',
    'Never restart the gateway.',
    'ok, [never restart the gateway] at noon',
  ],
  ['the oven and the restarted gateways', 'Restart a gateway', 'the oven and the [restarted gateways]'],
  ['call loadPrices(now)', 'Prices load lazily', 'call [loadPrices](now)'],
  ['请勿重启支付网关谢谢', '支付网关不稳定', '请勿重启[支付网关]谢谢'],
  ['it is the one', 'It is the gateway', 'it is the one'],
])('%s, beside %s', (passage, statement, marked) =>
  expect(withSharedWords(passage, statement, (words) => `[${words}]`, String)).toBe(marked),
);

test('a long passage is cut to the sentences that decide', () => {
  const chatter = 'We baked rye bread all morning long and sold out early. '.repeat(3);
  const rule = 'You restarted the gateway. Never do that again.';
  expect(decidingPart(`${chatter}${rule} ${chatter}`, 'Leave the gateway alone')).toBe(`… ${rule} …`);
});

test('marks never let text become markup', () => {
  const pieces = [
    'gate',
    'Way',
    '网关',
    ' ',
    '\n',
    '*',
    '**',
    '_',
    '`',
    '\\',
    '[',
    '](',
    'command:x',
    ')',
    '<b>',
    '&lt;',
    '.',
    'https://a.test',
    '$(',
  ];
  const texts = fc.array(fc.constantFrom(...pieces), { minLength: 1 }).map((parts) => parts.join(''));
  const renderer = new MarkdownIt({ html: true });
  fc.assert(
    fc.property(texts, texts, (passage, statement) => {
      const tokens = renderer.parseInline(markedMarkdown(passage, statement), {})[0].children;
      expect(tokens.filter(({ type }) => !/^(?:text|strong_\w+)$/.test(type))).toEqual([]);
      expect(tokens.map(({ content }) => content).join('')).toBe(label(passage, 400));
    }),
    { seed: 1, numRuns: 500 },
  );
});
