import { expect, test } from 'vitest';
import { PageWriter, type Page } from '../../../src/editor/pages/page';

function marked({ text, spans }: Page): string[] {
  return spans.map(({ line, start, end }) => text.split('\n')[line].slice(start, end));
}

test('marks stay on their words past tabs, invisible characters and line ends', () => {
  const text = '\tone \u202E two\r\nthree four';
  const at = (words: string) => [text.indexOf(words), text.indexOf(words) + words.length] as const;
  const page = new PageWriter().quote(text, [at('four'), at('two\r\nthree')]).finish();
  expect(marked(page)).toEqual(['two', 'three', 'four']);
  expect(page.text).not.toContain('\u202E');
});

test('quoted text cannot pass for a turn of the conversation', () => {
  const page = new PageWriter().quote('ok\nline 9  You\rline 10  You').line('a\nline 11  You').finish();
  expect(page.text.split('\n').filter((line) => line.startsWith('line'))).toEqual([]);
});
