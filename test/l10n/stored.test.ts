// The editor and the command line share one state folder, and only the editor translates.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { LANGUAGES, readJson } from '../../scripts/l10n/messages.mjs';
import { afterEach, expect, test } from 'vitest';
import { applyPlan } from '../../src/edits/apply';
import { describeUndo } from '../../src/edits/outcome';
import { valueIn } from '../../src/history/cache-file';
import { readRecord, recordIds, rewriteRecord } from '../../src/history/undo-records';
import { setLocale } from '../../src/language/locale';
import { shownTitle } from '../../src/language/shown-names';
import { inEnglish, msg, translate } from '../../src/language/translatable';
import { planKeeping } from '../../src/proposals/keeping';
import { entryTarget } from '../../src/proposals/targets';
import { planTidy } from '../../src/proposals/tidy/plan';
import { proposeTidy } from '../../src/proposals/tidy/propose';
import { lockEntry, restoreLock } from '../../src/protection/locking';
import { messyStore } from '../support/messy-store';
import { project, statementsOf } from '../support/project';
import { Reviewer } from '../support/reviewer';

const HANGUL_OR_KANA = /[\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}]/u;

afterEach(() => setLocale(undefined));

function speak(language) {
  setLocale(language && { language, bundle: readJson(`l10n/bundle.l10n.${language}.json`) });
}

function busyProject() {
  const shop = messyStore(project());
  shop
    .session()
    .user('Why is the import slow?')
    .runs('npm run import', 'The importer reads prices in batches of 500 rows.')
    .says('Never connect to the production database.')
    .writes('import.md', 'The importer reads prices in batches of 500 rows.\n')
    .writes('db.md', '- Never connect to the production database.\n')
    .writes('deploy.md', '- Never deploy without asking first.\n')
    .raw('{"type":"user","file":"MEMORY.md",');
  return shop.saves('MEMORY.md', `${shop.read('MEMORY.md')}\n## Build\n\nThe build takes a minute.\n`);
}

/** Each file's content by its path, with the cache decoded. */
function stateOf({ stateDir }) {
  const plain = (_, value) => (value instanceof Map || value instanceof Set ? [...value] : value);
  return readdirSync(stateDir, { recursive: true, withFileTypes: true })
    .filter((it) => it.isFile())
    .map(({ parentPath, name }) => {
      const path = join(parentPath, name);
      const isCached = path.startsWith(join(stateDir, 'cache'));
      return {
        name,
        isCached,
        text: isCached ? JSON.stringify(valueIn(path), plain) : readFileSync(path, 'utf8'),
      };
    });
}

test.each(LANGUAGES)(
  'an audit in %s has other words, and the same ids, verdicts and cache',
  async (language) => {
    const shop = busyProject();
    async function audit(spoken) {
      speak(spoken);
      rmSync(shop.stateDir, { recursive: true, force: true });
      await new Reviewer(shop).look();
      const report = await new Reviewer(shop).report();
      const statements = statementsOf(report);
      return {
        words: statements.flatMap(({ explanation, findings }) => [
          explanation,
          ...findings.map((it) => it.message),
        ]),
        verdicts: statements.map(({ id, source, evidence, findings }) => [
          id,
          source,
          evidence,
          findings.map((it) => it.rule),
        ]),
        gaps: report.gaps,
        fixes: proposeTidy(report.stores).fixes.map(({ id, title }) => [id, title]),
        // Findings on outdated notes are sentences, so only an English audit caches them.
        cache: stateOf(shop).flatMap(({ name, isCached, text }) =>
          isCached && (spoken || !name.endsWith('.outdated')) ? text : [],
        ),
      };
    }
    // What this process has already worked out is left out of the cache, so the first run differs.
    await audit(undefined);
    const { words: english, ...expected } = await audit(undefined);
    const { words, ...actual } = await audit(language);
    expect(english.join()).not.toMatch(HANGUL_OR_KANA);
    expect(words.filter((it) => !HANGUL_OR_KANA.test(it))).toEqual([]);
    for (const part of Object.values(expected)) expect(part).not.toEqual([]);
    expect(actual).toEqual(expected);
  },
);

test.each(LANGUAGES)('edits in %s leave the same state folder as in English', async (language) => {
  async function stateAfterEdits(spoken) {
    speak(spoken);
    const shop = busyProject();
    const person = new Reviewer(shop);
    const apply = async (plan) => applyPlan(await plan, shop.stateDir);
    const { stores } = await person.report();
    const deploy = stores[0].entries.find(({ file }) => file === 'deploy.md');
    await apply(planKeeping(stores, [entryTarget(shop.store, deploy)], true));
    await person.deletes('db.md');
    await person.restores('db.md');
    await apply(planTidy(proposeTidy((await person.report()).stores).fixes, stores));
    await person.look();
    shop.saves('import.md', 'It reads all rows at once.\n');
    await person.reverts('import.md');
    const section = { store: shop.store, file: 'MEMORY.md', section: 'Build' };
    await lockEntry(section, shop);
    shop.saves('MEMORY.md', shop.read('MEMORY.md').replace('a minute', 'an hour'));
    await apply((await restoreLock(section, shop.stateDir)).plan);
    await person.look();
    const state = stateOf(shop);
    expect(JSON.stringify(state)).not.toMatch(HANGUL_OR_KANA);
    // Paths, ids and times differ from run to run.
    const texts = state
      .filter(({ isCached }) => !isCached)
      .map(({ text }) =>
        text.replace(/memblame-\w{6}/g, '').replace(/[\da-f-]{8,}|\d[\d.]*|toolu_\w+/g, '#'),
      );
    return { texts: texts.sort(), undone: describeUndo(await person.undoes()).join(' ') };
  }
  const english = await stateAfterEdits(undefined);
  const { texts, undone } = await stateAfterEdits(language);
  expect(english.undone).toContain('Restore the section “Build” of MEMORY.md');
  expect(texts).toEqual(english.texts);
  expect(undone).toMatch(HANGUL_OR_KANA);
  expect(undone).not.toMatch(/Restore|section/);
});

test('a message is translated with the messages in it, and literal text is left as it is', () => {
  const label = msg('Delete {0} and {1} more', msg('the section “{0}” of {1}', 'You', '{1} and $&.md'), 2);
  const stored = JSON.parse(JSON.stringify(label));
  const english = 'Delete the section “You” of {1} and $&.md and 2 more';
  expect([translate(stored), inEnglish(stored)]).toEqual([english, english]);
  const bundle = {
    'Delete {0} and {1} more': '{1}+ {0} 削除',
    'the section “{0}” of {1}': '{1}「{0}」',
    You: 'あなた',
  };
  setLocale({ language: 'ja', bundle });
  expect([translate(stored), inEnglish(stored)]).toEqual(['2+ {1} and $&.md「You」 削除', english]);
});

test('the label of an undo record from 0.1.0 is shown as it was stored', async () => {
  const shop = busyProject();
  const person = new Reviewer(shop);
  await person.deletes('db.md');
  const [id] = recordIds(shop.stateDir);
  rewriteRecord(shop.stateDir, id, { ...readRecord(shop.stateDir, id), label: 'Delete db.md' });
  speak('ja');
  const [undone] = describeUndo(await person.undoes());
  expect(undone).toContain('Delete db.md');
  expect(undone).toMatch(HANGUL_OR_KANA);
  expect(shop.read('db.md')).toContain('production database');
});

test('a title of the person’s own is not translated', () => {
  speak('ja');
  expect(shownTitle({ kind: 'index', file: 'MEMORY.md', title: 'Index' })).toBe('インデックス');
  expect(shownTitle({ kind: 'topic', file: 'db.md', title: 'Index' })).toBe('Index');
});
