import { randomUUID } from 'node:crypto';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { structuredPatch } from 'diff';
import { describe, expect, test } from 'vitest';
import { project, session, statementsOf } from '../support/project';
import { put, Session } from '../support/session';

/** Each statement's text with the line that wrote it. */
const writes = async (shop) =>
  statementsOf(await shop.audit()).map(({ text, written }) => `${text} ${written?.line ?? 'none'}`);
const patch = (before, after) => structuredPatch('', '', before, after, '', '', { context: 3 }).hunks;

test('a rewrite does not take over the lines that it kept', async () => {
  const { project: shop } = session()
    .writes('a.md', '1. Rye first.\n')
    .edits('a.md', 'first.\n', 'first.\n2. Spelt second.\n')
    .writes('a.md', '1. Oats.\n2. Rye first.\n3. Spelt second.\n');
  expect(await writes(shop)).toEqual(['Oats. 5', 'Rye first. 1', 'Spelt second. 3']);
});

test('an edit of one word writes the whole statement', async () => {
  const { project: shop } = session().writes('a.md', 'Bake at noon.\n').edits('a.md', 'noon', 'dawn');
  expect(await writes(shop)).toEqual(['Bake at dawn. 3']);
});

test('text that no call explains has no write, even in a file that a call made', async () => {
  const { project: shop } = session().writes('a.md', '- Never salt the starter on Sundays.\n- Rye first.\n');
  shop.saves('a.md', '- Never salt the starter\n- Rye first.\n- Do not remove the plugin.\n');
  expect(await writes(shop)).toEqual([
    'Never salt the starter none',
    'Rye first. 1',
    'Do not remove the plugin. none',
  ]);
});

test('a refused write does not count', async () => {
  const chat = session();
  const input = { file_path: join(chat.project.store, 'a.md'), content: 'Rye first.' };
  chat
    .calls('Write', input, '<tool_use_error>Read it first.</tool_use_error>', { failed: true })
    .writes('a.md', 'Rye first.');
  expect(await writes(chat.project)).toEqual(['Rye first. 3']);
});

test('saving with CRLF, a BOM or other wrapping keeps the write', async () => {
  const { project: shop } = session().writes('a.md', 'Rye goes first, then spelt.\n');
  shop.saves('a.md', '\uFEFF\r\nRye goes first,\r\nthen spelt.\r\n');
  expect(statementsOf(await shop.audit())[0].written.line).toBe(1);
});

describe('where the old text is not in the result', () => {
  const [before, after] = ['- Old rule.\n- Rye first.\n', '- Old rule.\n- Rye last.\n'];
  const expected = (line) => ['Old rule. none', `Rye last. ${line}`];

  test.each([
    ['Write', { content: after }, { type: 'update', content: after }],
    ['Edit', { old_string: 'first', new_string: 'last' }, {}],
    ['MultiEdit', { edits: [{ old_string: 'first', new_string: 'last' }] }, {}],
  ])('the patch of a %s tells what it added', async (tool, input, result) => {
    const shop = project().saves('a.md', after);
    const toolUseResult = { ...result, originalFile: null, structuredPatch: patch(before, after) };
    shop.session().calls(tool, { file_path: join(shop.store, 'a.md'), ...input }, 'ok', { toolUseResult });
    expect(await writes(shop)).toEqual(expected(1));
  });

  test('a subagent’s earlier Read does', async () => {
    const shop = project().saves('a.md', before);
    const work = (agent) =>
      agent.recalls('a.md').calls('Write', { file_path: join(shop.store, 'a.md'), content: after }, 'ok');
    shop.session().delegates('Update the note.', work, 'Done.');
    expect(await writes(shop.saves('a.md', after))).toEqual(expected(4));
  });
});

describe('shell commands', () => {
  test.each([
    [`cat > "STORE/a.md" <<'END'\n- Don't rush the rye.\nEND`],
    [`mkdir -p 'STORE' && cat <<END >>'STORE'/a.md\n- Don't rush the rye.\nEND\necho saved`],
    [`echo "- Don't rush the rye." >> 'STORE/a.md' 2>&1`],
    [`cd 'STORE'; echo '- Don'\\''t rush the rye.' | tee -a a.md >/dev/null`],
    [`M='STORE'\nprintf '%s\\n' '' "- Don't rush the rye." >> "$M/a.md"`],
    [`sed -i.bak -e "s|rush the .*|rush the rye.|" -e "s/Do not/Don't/" 'STORE/a.md'`],
    [`sed -i "/oats/a - Don't rush the rye." 'STORE/a.md'`],
    [`python3 - <<'END'\nopen('STORE/a.md', 'a').write("- Don't rush the rye.\\n")\nEND`],
  ])('%s is a write', async (command) => {
    const chat = session().writes('a.md', '- Do not rush the oats.\n');
    chat.runs(command.replaceAll('STORE', chat.project.store.replaceAll('\\', '/')));
    expect(await writes(chat.project.saves('a.md', "- Don't rush the rye.\n"))).toEqual([
      "Don't rush the rye. 3",
    ]);
  });

  test.each([
    [`grep -q 'Rye first.' 'STORE/a.md' > /dev/null`],
    [`echo 'Rye first.' > notes.md; cat 'STORE/a.md'`],
    [`sed -i '/Rye first./d' 'STORE/a.md'`],
    [`cat draft.txt >> 'STORE/a.md'`],
  ])('%s is none', async (command) => {
    const shop = project().saves('a.md', 'Rye first.\n');
    shop.session().runs(command.replace('STORE', shop.store));
    expect(await writes(shop)).toEqual(['Rye first. none']);
  });

  test('a renamed file keeps its writes', async () => {
    const chat = session().writes('a.md', 'Rye first.\n');
    const shop = chat.project;
    chat.runs(`cd '${shop.store}' && mv a.md b.md`);
    rmSync(join(shop.store, 'a.md'));
    expect(await writes(shop.saves('b.md', 'Rye first.\n'))).toEqual(['Rye first. 1']);
  });
});

describe('other transcripts', () => {
  test('a fork does not take over the original’s write, but stands in once that is swept', async () => {
    const shop = project();
    const original = shop
      .session(`f${randomUUID().slice(1)}`)
      .user('Note the order.')
      .writes('a.md', 'Rye first.');
    const fork = shop
      .session(`0${randomUUID().slice(1)}`)
      .record({ type: 'queue-operation', operation: 'dequeue' });
    fork.raw(readFileSync(original.transcript, 'utf8').replaceAll(original.id, fork.id).trim());
    const writer = async () => statementsOf(await shop.audit())[0].written.transcript;
    expect(await writer()).toBe(original.transcript);
    rmSync(original.transcript);
    expect(await writer()).toBe(fork.transcript);
  });

  test('a worktree that has been removed is still searched', async () => {
    const shop = project();
    const elsewhere = join(shop.configDir, 'projects', '-tmp-scratch-tree', `${randomUUID()}.jsonl`);
    new Session(shop, undefined, elsewhere).writes('a.md', 'Rye first.');
    expect(await writes(shop)).toEqual(['Rye first. 1']);
  });

  test('originSessionId finds a session of another project, and proves nothing by itself', async () => {
    const shop = project();
    const [id, other] = [randomUUID(), join(shop.configDir, 'projects', '-other')];
    const stamp = `---\nname: a\noriginSessionId: ${id}\n---\n`;
    put(join(other, 'memory', 'MEMORY.md'), '');
    new Session(shop, id, join(other, `${id}.jsonl`)).writes('a.md', `${stamp}Rye first.`);
    expect(await writes(shop.saves('b.md', `${stamp}Oats last.`))).toEqual([
      'Rye first. 1',
      'Oats last. none',
    ]);
  });
});
