import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../support/project';
import { TOKEN } from '../support/secrets';
import { put } from '../support/session';
import { memblame } from './run';

const TILL = 'Never reset the till counter during opening hours.\n';
const LABELS = 'Labels are printed on the second tray.\n';
const TILL_LINE = '- [Till](till.md) — leave the counter alone\n';
const LABELS_LINE = '- [Labels](labels.md) — second tray\n';
const VAT_LINE = '- [VAT](vat.md) — rounded per line\n';

const json = (shop, ...args) => JSON.parse(memblame(shop, ...args, '--json').stdout);
const exists = (shop, file) => existsSync(join(shop.store, file));
const lost = (shop) => json(shop, 'changes').lost.map(({ file }) => file);
const kinds = (shop, file) =>
  json(shop, 'log', file).transcriptVersions.map(({ kind, writer, isPartial }) =>
    [kind, writer, ...(isPartial ? ['partial'] : [])].join(' '),
  );

/** Something with no transcript removes two of three notes, before Memblame first runs. */
function afterALoss() {
  const shop = project();
  shop
    .session()
    .user(TILL)
    .writes('till.md', TILL)
    .writes('labels.md', LABELS)
    .writes('vat.md', 'VAT is rounded per line.\n')
    .writes('MEMORY.md', TILL_LINE + LABELS_LINE + VAT_LINE);
  for (const file of ['till.md', 'labels.md']) rmSync(join(shop.store, file));
  return shop.saves('MEMORY.md', VAT_LINE);
}

test('a note that vanished before the first audit is listed, restored with its index line, and traced', () => {
  const shop = afterALoss();
  expect(memblame(shop, 'list').stdout).toContain('2 vanished notes: labels.md, till.md');
  expect(memblame(shop, 'changes').stdout).toContain(TILL.trim());
  expect(memblame(shop, 'check').status).toBe(0);

  expect(memblame(shop, 'restore', 'till.md').stdout).toContain('Updated 1 line of the index');
  expect([shop.read('till.md'), shop.read('MEMORY.md')]).toEqual([TILL, TILL_LINE + VAT_LINE]);
  expect(json(shop, 'changes')).toMatchObject({ changes: [], lost: [{ file: 'labels.md' }] });
  expect(json(shop, 'blame', 'till.md').stores[0].entries[0].statements[0].source).toBe('user');

  memblame(shop, 'undo');
  expect([exists(shop, 'till.md'), shop.read('MEMORY.md')]).toEqual([false, VAT_LINE]);
  expect(lost(shop)).toEqual(['labels.md', 'till.md']);
  memblame(shop, 'restore', 'till.md');
  expect(shop.read('MEMORY.md')).toBe(TILL_LINE + VAT_LINE);
});

test('a dismissed note leaves the lists, and can still be restored by name', () => {
  const shop = afterALoss();
  expect(json(shop, 'accept', 'till.md')).toMatchObject({ accepted: [], dismissed: [{ file: 'till.md' }] });
  expect(lost(shop)).toEqual(['labels.md']);
  expect(memblame(shop, 'list').stdout).toContain('1 vanished note: labels.md');
  memblame(shop, 'restore', '--vanished');
  expect([exists(shop, 'labels.md'), exists(shop, 'till.md')]).toEqual([true, false]);
  memblame(shop, 'restore', 'till.md');
  expect(shop.read('till.md')).toBe(TILL);
});

test('all vanished notes come back in one step, but not one that the agent deleted', () => {
  const shop = afterALoss();
  shop
    .session()
    .writes('old.md', 'The old scanner needs a driver.\n')
    .runs(`rm ${join(shop.store, 'old.md').replaceAll('\\', '/')}`);
  rmSync(join(shop.store, 'old.md'));
  expect(memblame(shop, 'changes').stdout).toMatch(/Deleted by the agent.*\n +old\.md +deleted at/);
  memblame(shop, 'restore', '--vanished');
  expect([shop.read('MEMORY.md'), lost(shop)]).toEqual([TILL_LINE + LABELS_LINE + VAT_LINE, ['old.md']]);
  memblame(shop, 'undo');
  expect([exists(shop, 'till.md'), exists(shop, 'labels.md'), shop.read('MEMORY.md')]).toEqual([
    false,
    false,
    VAT_LINE,
  ]);
  expect(memblame(shop, 'restore').stderr).toContain('Name the file');
});

test('a store whose folder is gone comes back whole', () => {
  const shop = afterALoss();
  rmSync(shop.store, { recursive: true });
  expect(memblame(shop, 'list').stdout).toContain('4 vanished notes');
  expect(memblame(shop, 'restore', '--vanished').status).toBe(0);
  expect([shop.read('till.md'), shop.read('MEMORY.md')]).toEqual([TILL, TILL_LINE + LABELS_LINE + VAT_LINE]);
});

test('a note that was renamed, or that the user deleted in Memblame, is not lost', () => {
  const shop = project();
  shop.session().writes('till.md', TILL).writes('labels.md', LABELS);
  renameSync(join(shop.store, 'till.md'), join(shop.store, 'counter.md'));
  memblame(shop, 'delete', 'labels.md');
  expect(lost(shop)).toEqual([]);
});

test('log adds the earlier versions beside the saved ones, and one is restored with the line that it had', () => {
  const shop = project();
  const session = shop.session().writes('labels.md', LABELS).writes('MEMORY.md', LABELS_LINE);
  session.edits('labels.md', 'second', 'third').edits('MEMORY.md', 'second', 'third');
  const { versions, transcriptVersions } = json(shop, 'log', 'labels.md', '--patch');
  expect(versions.map(({ kind }) => kind)).toEqual(['baseline']);
  expect(transcriptVersions.map(({ text }) => text)).toEqual([shop.read('labels.md'), LABELS]);
  expect(memblame(shop, 'log', 'labels.md').stdout).toMatch(
    /baseline.*\n.*modified.*from the transcript\n.*added/,
  );

  memblame(shop, 'restore', 'labels.md', transcriptVersions[1].hash.slice(0, 8));
  expect([shop.read('labels.md'), shop.read('MEMORY.md')]).toEqual([LABELS, LABELS_LINE]);
});

test('log adds a version that came and went between two audits, and repeats none that was saved', () => {
  const shop = project().saves('vat.md', 'VAT is rounded per line.\n');
  memblame(shop, 'list');
  shop.session().writes('labels.md', LABELS).edits('labels.md', 'second', 'third');
  expect(kinds(shop, 'labels.md')).toEqual(['added agent']);
});

test('a read of a whole file is a version, and a read of some lines is not', () => {
  const shop = project().saves('till.md', TILL).saves('labels.md', LABELS);
  const filePath = join(shop.store, 'labels.md');
  const file = { filePath, content: LABELS, startLine: 1, totalLines: 3000 };
  shop
    .session()
    .recalls('till.md')
    .recalls('till.md')
    .calls('Read', { file_path: filePath }, `1\t${LABELS}`, { toolUseResult: { type: 'text', file } });
  rmSync(shop.store, { recursive: true });
  expect([lost(shop), kinds(shop, 'till.md')]).toEqual([['till.md'], ['baseline none']]);
  memblame(shop, 'restore', 'till.md');
  expect(shop.read('till.md')).toBe(TILL);
});

test.each([
  ['an append', (path) => `echo 'Bags cost ten cents.' >> ${path}`],
  ['a substitution', (path) => `cat > ${path} <<EOF\nBags cost ten cents since $(date).\nEOF`],
  ['backticks', (path) => `echo "Bags cost ten cents, see \`cat price\`." | tee ${path}`],
])('a text that is known only from %s is shown as a part, and never restored', (_, command) => {
  const shop = project();
  shop.session().runs(command(join(shop.store, 'bags.md').replaceAll('\\', '/')));
  const [version] = json(shop, 'log', 'bags.md', '--patch').transcriptVersions;
  expect(version).toMatchObject({ isPartial: true, hash: null, text: null });
  expect(version.part.after).toContain('Bags cost ten cents');
  expect(memblame(shop, 'changes').stdout).toContain('known only in part');
  for (const args of [['bags.md'], ['bags.md', version.id]])
    expect(memblame(shop, 'restore', ...args).stderr).toContain('only a part');
  expect(exists(shop, 'bags.md')).toBe(false);
});

test('a quoted here-document is whole', () => {
  const shop = project();
  const text = 'Run `make $(nproc)` for $TARGET.\n';
  shop.session().runs(`cat > ${join(shop.store, 'make.md').replaceAll('\\', '/')} <<'EOF'\n${text}EOF`);
  memblame(shop, 'restore', 'make.md');
  expect(shop.read('make.md')).toBe(text);
});

test('an edit whose earlier text is not recorded is whole only in a session that saw the file', () => {
  const shop = project();
  const edit = (session, from, to) =>
    session.calls(
      'Edit',
      { file_path: join(shop.store, 'labels.md'), old_string: from, new_string: to },
      'Done.',
    );
  edit(shop.session().writes('labels.md', LABELS), 'second', 'third');
  edit(shop.session(), 'tray', 'printer');
  rmSync(join(shop.store, 'labels.md'));
  expect(kinds(shop, 'labels.md')).toEqual(['modified agent partial', 'modified agent', 'added agent']);
  expect(memblame(shop, 'restore', 'labels.md').stdout).toContain('known only in part, so it was left out');
  expect(shop.read('labels.md')).toBe(LABELS.replace('second', 'third'));
});

test('a secret in a vanished note is masked when shown, and restored as it was', () => {
  const shop = project();
  const text = `Deploy with the token ${TOKEN}.\n`;
  shop.session().writes('deploy.md', text);
  rmSync(join(shop.store, 'deploy.md'));
  for (const args of [
    ['changes'],
    ['changes', '--json'],
    ['log', 'deploy.md', '--patch', '--json'],
    ['restore', 'deploy.md'],
  ]) {
    const { stdout } = memblame(shop, ...args);
    expect(stdout).toContain('Deploy with the token');
    expect(stdout).not.toContain(TOKEN);
  }
  expect(shop.read('deploy.md')).toBe(text);
});

test('a write that a compaction subagent repeats belongs to the main transcript', () => {
  const shop = project();
  const session = shop.session().user(TILL).writes('till.md', TILL);
  const copy = readFileSync(session.transcript, 'utf8')
    .replaceAll('"isSidechain":false', '"isSidechain":true')
    .replace(/"timestamp":"\d{4}/, '"timestamp":"2001');
  put(join(shop.folder, session.id, 'subagents', 'agent-acompact-1.jsonl'), copy);
  const [{ written }] = json(shop, 'list').stores[0].entries[0].statements;
  expect(written).toMatchObject({ transcript: session.transcript, line: 2 });
});
