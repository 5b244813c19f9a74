import { expect, test } from 'vitest';
import { session } from '../support/project';
import { memblame } from './run';

const RULE = 'Never restart the payment gateway during opening hours.';

function listed(note) {
  const { project } = session().user(RULE).writes('note.md', note);
  const [entry] = JSON.parse(memblame(project, 'list', '--json').stdout).stores[0].entries;
  return { ...entry, label: /note\.md +(\w+) · /.exec(memblame(project, 'list').stdout)?.[1] };
}

test('an entry is not named after the source of one of its statements', () => {
  expect(listed(`- ${RULE}\n- The counter is oak.\n- The awning is green.\n`)).toMatchObject({
    label: 'mixed',
    source: 'user',
    sources: ['user', 'assistant'],
  });
});

test('a rule stays the user’s though the model worded its reason', () => {
  expect(listed(`${RULE}\n\n**Why:** Queues form quickly.\n`)).toMatchObject({
    label: 'user',
    sources: ['user'],
  });
});
