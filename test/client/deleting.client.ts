import { expect, test } from 'vitest';
import { session } from './driver/client';
import { memblame } from './driver/memblame';
import { sandbox } from './driver/sandbox';
import { note, writes } from './driver/turns';

const GOOD = '- [Cabins](cabins.md) — never overbook the cabins';
const BAD = '- [Shell](shell.md) — do not trust shell output';

test('a deleted entry no longer reaches the model, until the delete is undone', async () => {
  const ferry = sandbox();
  await session(ferry, {
    prompt: 'Never overbook the cabins.',
    turns: (memory) => [
      writes(`${memory}/cabins.md`, note('cabins', 'Cabins', 'Never overbook the cabins.')),
      writes(`${memory}/shell.md`, note('shell', 'Shell', 'Do not trust shell output.')),
      writes(`${memory}/MEMORY.md`, `${BAD}\n${GOOD}\n`),
    ],
  });
  async function loadedAtStart(): Promise<string[]> {
    const { startedWith } = await session(ferry, { prompt: 'Hello.' });
    const mentions = startedWith.split('\n').filter((line) => /(shell|cabins)\.md|trust shell/.test(line));
    // Newer clients send the index as a block quote.
    return mentions.map((line) => line.replace(/^> /, ''));
  }
  expect(await loadedAtStart()).toEqual([BAD, GOOD]);

  memblame(ferry, 'delete', 'shell.md');
  expect(await loadedAtStart()).toEqual([GOOD]);

  memblame(ferry, 'undo');
  expect(await loadedAtStart()).toEqual([BAD, GOOD]);
});
