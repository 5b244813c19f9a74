import { expect, test } from 'vitest';
import { session } from '../support/project';
import { memblame } from './run';

const RULE = 'Never restart the payment gateway during opening hours.';

const blame = (chat) => memblame(chat.writes('note.md', RULE).project, 'blame', 'note.md').stdout;

test('blame shows a short reply with the question that it answers', () => {
  const question = 'Shall I never restart the payment gateway during opening hours?';
  expect(blame(session().user('the shop was down').says(question).user('yes'))).toContain(
    `asked: ${question} answered: yes`,
  );
});

test('blame tells what the model said first from what has no source', () => {
  const said = blame(session().user('hello').says(RULE));
  expect(said).toMatch(/> The model said it first, at \w+:2: Never restart/);
  expect(said).not.toContain('No source found');
  expect(blame(session().user('hello'))).toContain('No source found.');
});
