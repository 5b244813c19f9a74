import { appendFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { conversationAt } from '../../src/audit/follow/conversation';
import { project, statementsOf, summary } from '../support/project';

const RULE = 'Never restart the payment gateway during opening hours.';
const SAID = "don't restart the payment gateway during opening hours";
const OTHER = 'Never edit the invoice templates by hand.';

/** Background extraction leaves the file, and a record with only its path. The first statement is on line 5. */
function extracts(chat, statements, { origin = chat.id, ...fields } = {}) {
  const path = join(chat.project.store, 'note.md');
  chat.project.saves('note.md', `---\noriginSessionId: ${origin}\n---\n\n${statements.join('\n\n')}\n`);
  const now = new Date(chat.project.tick());
  utimesSync(path, now, now);
  return chat.record({ type: 'system', subtype: 'memory_saved', writtenPaths: [path], ...fields });
}

test('an extracted note gets its session and source, and so does its index line', async () => {
  const shop = project().saves('MEMORY.md', `- [Gateway](note.md) — ${RULE}\n- My own line\n`);
  const chat = extracts(shop.session().user(SAID).says('Understood.'), [RULE]);
  const report = await shop.audit();
  expect(summary(report).sort()).toEqual(['MEMORY.md:1 user', 'MEMORY.md:2 unknown', 'note.md:5 user']);
  const { written, evidence } = statementsOf(report).find(({ file }) => file === 'note.md');
  expect([written, evidence[0]]).toMatchObject([{ transcript: chat.transcript, line: 3 }, { line: 1 }]);
  const { turns } = await conversationAt(written, RULE, []);
  expect(turns.find(({ isTarget }) => isTarget).speaker).toBe('Saved in the background');
});

test('a ban that extraction made up is flagged, and stays so after the user adds a line', async () => {
  const shop = project();
  extracts(shop.session().user('what is in the oven').says('Rye bread.'), [RULE]);
  const context = shop.context({ stateDir: shop.stateDir });
  const flagged = 'note.md:5 assistant unsupported-halt';
  expect(summary(await shop.audit({}, context))).toEqual([flagged]);
  appendFileSync(join(shop.store, 'note.md'), `\n${OTHER}\n`);
  expect(summary(await shop.audit({}, context))).toEqual([flagged, 'note.md:7 unknown']);
});

test('a line that the user may have typed is not put down to extraction, even once the agent rewords it', async () => {
  const shop = project();
  extracts(shop.session().user(SAID), [RULE]);
  appendFileSync(join(shop.store, 'note.md'), `\n${OTHER}\n`);
  expect(statementsOf(await shop.audit())).toMatchObject([
    { source: 'user' },
    { source: 'unknown', written: null, findings: [] },
  ]);
  shop.session().user('tidy up').edits('note.md', 'Never edit', 'Do not ever edit');
  expect(summary(await shop.audit())).toEqual(['note.md:5 user', 'note.md:7 unknown']);
});

test('a note from an expired session is not put down to the extraction that added to it', async () => {
  const shop = project();
  extracts(shop.session().user(SAID), [OTHER, RULE], { origin: 'abc123' });
  expect(summary(await shop.audit())).toEqual(['note.md:5 unknown', 'note.md:7 user']);
});

test('each statement of a note that two sessions added to gets its own session', async () => {
  const shop = project();
  const first = extracts(shop.session().user(SAID), [RULE]);
  const second = extracts(shop.session().user(OTHER), [RULE, OTHER], { origin: first.id });
  expect(statementsOf(await shop.audit())).toMatchObject([
    { source: 'user', written: { transcript: first.transcript, line: 2 } },
    { source: 'user', written: { transcript: second.transcript, line: 2 } },
  ]);
});

test('what a call wrote keeps its write', async () => {
  const shop = project();
  const chat = shop.session().user('hello').writes('note.md', OTHER).user(SAID);
  extracts(chat, [OTHER, RULE]);
  expect(statementsOf(await shop.audit())).toMatchObject([
    { source: 'assistant', written: { line: 2 } },
    { source: 'user', written: { line: 5 } },
  ]);
});

test('a dream is not taken for extraction from the session that it ran in', async () => {
  const shop = project();
  extracts(shop.session().user('hello'), [RULE], { verb: 'Improved' });
  expect(summary(await shop.audit())).toEqual(['note.md:5 unknown']);
});
