import { expect, test } from 'vitest';
import { resolve } from '../../src/provenance/resolve';

const verdict = (source, strength) => ({ source, evidence: [{ strength }], lineage: [] });

test.each([
  ['likely', 'likely', 'user'],
  ['likely', 'quoted', 'tool_result'],
  ['quoted', 'quoted', 'user'],
])(
  'a summary that the user gave (%s), of a statement that a tool gave (%s), is from %s',
  (own, restated, source) => {
    const grounds = { own: verdict('user', own), restated: verdict('tool_result', restated), gap: undefined };
    expect(resolve(grounds).source).toBe(source);
  },
);

test('support outranks a gap, and a gap outranks the word of the model', () => {
  expect(resolve({ own: verdict('tool_result', 'likely'), gap: 'gap' }).source).toBe('tool_result');
  expect(resolve({ own: { source: 'assistant', evidence: [] }, gap: 'gap' })).toMatchObject({
    source: 'unknown',
    doubt: 'gap',
  });
});
