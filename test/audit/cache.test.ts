import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { sweepCache } from '../../src/history/cache-sweep';
import { forget } from '../../src/history/forget';
import { DEFAULT_SETTINGS } from '../../src/rules/rule';
import { project, session, statementsOf, summary } from '../support/project';
import { put } from '../support/session';

const RULE = 'Never connect to the production database.';
/** As a command audits: in a new process, with the state folder of the last. */
const look = (shop, fields = {}, context = shop.context({ stateDir: shop.stateDir })) =>
  shop.audit(fields, context);
const filesIn = (folder, ending = '') =>
  (fs.existsSync(folder) ? fs.readdirSync(folder, { recursive: true }) : [])
    .map((name) => join(folder, name))
    .filter((path) => path.endsWith(ending) && fs.statSync(path).isFile())
    .sort();
const cacheOf = (shop) => filesIn(join(shop.stateDir, 'cache'));
/** Without the zeros of two-byte strings. */
const cachedText = (shop) =>
  cacheOf(shop)
    .map((path) => fs.readFileSync(path, 'latin1').replaceAll('\0', ''))
    .join('\n');

/** How many bytes `work` reads from transcripts. */
async function bytesReadBy(work) {
  const { openSync, readSync } = fs;
  const paths = new Map();
  let bytes = 0;
  fs.openSync = (path, ...rest) => {
    const descriptor = openSync(path, ...rest);
    paths.set(descriptor, path);
    return descriptor;
  };
  fs.readSync = (descriptor, ...rest) => {
    const length = readSync(descriptor, ...rest);
    if (/projects.*\.jsonl$/.test(paths.get(descriptor))) bytes += length;
    return length;
  };
  syncBuiltinESMExports();
  try {
    await work();
    return bytes;
  } finally {
    Object.assign(fs, { openSync, readSync });
    syncBuiltinESMExports();
  }
}

test('after any changes, a cached run and an open window answer as a run with no cache', async () => {
  // The same length, so that one can take another's place without moving a byte.
  const SAYINGS = [
    RULE,
    'Never restart the payment queue by hand!!',
    'The oven timer lives in docs/oven1.md now',
  ];
  const saying = (n) => SAYINGS[n % SAYINGS.length];
  const note = (n) => `note${n % 2}.md`;
  const edit = (path, change) => fs.writeFileSync(path, change(fs.readFileSync(path, 'utf8')));
  const lines = (change) => (text) => change(text.split('\n')).join('\n');
  const STEPS = {
    says: ({ chat }, n) => chat.user(saying(n)),
    sees: ({ chat }, n) => chat.runs('cat log', saying(n)),
    writes: ({ chat }, n) => chat.writes(note(n), `- ${saying(n)}\n`),
    delegates: ({ chat }, n) =>
      chat.delegates('look', (agent) => agent.runs('cat log', saying(n)), saying(n)),
    takesNotes: ({ chat, shop }, n) =>
      chat.calls('Write', { file_path: join(shop.workspace, 'notes.md'), content: saying(n) }, 'ok'),
    readsNotes: ({ chat }, n) => chat.reads('notes.md', saying(n)).writes(note(n), `- ${saying(n)}\n`),
    changesSideFile: ({ sideFile }, n) =>
      n % 4 ? put(sideFile, saying(n)) : fs.rmSync(sideFile, { force: true }),
    halfALine: ({ chat }) => fs.appendFileSync(chat.transcript, '{"type":"user","mess'),
    rewritten: ({ file }, n) => edit(file, (text) => text.replace(saying(n), saying(n + 1))),
    rewrittenAndGrown: ({ file }, n) =>
      edit(file, (text) => `${text.replace(saying(n), saying(n + 1))}{"type":"mode"}\n`),
    loseALine: ({ file }, n) =>
      edit(
        file,
        lines((all) => all.toSpliced(n % all.length, 1)),
      ),
    damaged: ({ file }, n) =>
      edit(
        file,
        lines((all) => all.map((line, at) => (at === n % all.length ? line.replace(':', ';') : line))),
      ),
    truncated: ({ file }, n) => fs.truncateSync(file, Math.floor((fs.statSync(file).size * n) / 12)),
    replaced: ({ file, files }, n) => put(file, fs.readFileSync(files[n % files.length])),
    forked: ({ file, shop }, n) => put(join(shop.folder, `fork${n}.jsonl`), fs.readFileSync(file)),
    moved: ({ file, shop }, n) => fs.renameSync(file, join(shop.folder, `moved${n}.jsonl`)),
    removed: ({ file, files }) => files.length > 1 && fs.rmSync(file),
    savesMemory: ({ shop }, n) => shop.saves(note(n), `- ${saying(n)}\n- ${saying(n + 1)}\n`),
    addsFile: ({ shop }, n) => put(join(shop.workspace, 'docs', `oven${n % 2}.md`), ''),
    instructs: ({ shop }, n) => put(join(shop.workspace, 'CLAUDE.md'), saying(n)),
    changesSetting: ({ run }, n) =>
      (run.settings = { ...DEFAULT_SETTINGS, haltingSupport: n % 2 ? ['user'] : undefined }),
    watchesNotes: ({ run }) => (run.watch = run.watch ? undefined : ['notes.md']),
    togglesEvidence: ({ run }) => (run.keepsText = !run.keepsText),
    updates: ({ run }, n) => (run.build = `build ${n % 2}`),
    spoilsCache: ({ shop }, n) =>
      cacheOf(shop).forEach((path, at) => (at + n) % 2 && fs.truncateSync(path, 40 * n)),
  };
  const step = fc.tuple(fc.constantFrom(...Object.keys(STEPS)), fc.nat(5), fc.nat(11));
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 8, maxLength: 14 }), async (steps) => {
      const shop = project();
      const chats = [shop.session('first'), shop.session('second')];
      const sideFile = join(shop.folder, 'first', 'tool-results', 'out.txt');
      chats[0].runs('make', `<persisted-output>\nSaved to: ${sideFile}\n`).user(RULE);
      chats.forEach((chat, n) => chat.user('hello').writes(note(n), `- ${saying(n)}\n- ${saying(2)}\n`));
      const run = { settings: DEFAULT_SETTINGS, watch: undefined, keepsText: true, build: 'build' };
      const window = shop.context({ stateDir: shop.stateDir });
      for (const [name, which, n] of [['says', 0, 0], ...steps]) {
        const files = filesIn(shop.folder, '.jsonl');
        STEPS[name](
          { shop, run, sideFile, files, file: files[which % files.length], chat: chats[which % 2] },
          n,
        );
        const settings = {
          ...run.settings,
          haltingSupport: run.settings.haltingSupport ?? DEFAULT_SETTINGS.haltingSupport,
          watch: run.watch,
          keepEvidence: run.keepsText,
        };
        const command = () => shop.context({ stateDir: shop.stateDir, build: run.build });
        const cached = [await look(shop, { settings }, command()), await look(shop, { settings }, window)];
        const fresh = join(shop.root, 'second-state');
        fs.rmSync(fresh, { recursive: true, force: true });
        fs.cpSync(shop.stateDir, fresh, { recursive: true, filter: (path) => !path.endsWith('cache') });
        const expected = await look(shop, { settings }, shop.context({ stateDir: fresh }));
        expect(cached).toEqual([expected, expected]);
      }
    }),
    { seed: 5, numRuns: 8 },
  );
});

test('a write whose record comes after its file is found by the next command', async () => {
  const shop = project().saves('rule.md', RULE);
  const chat = shop.session().user(RULE);
  expect(summary(await look(shop))).toEqual(['rule.md:1 unknown']);
  chat.calls('Write', { file_path: join(shop.store, 'rule.md'), content: RULE }, 'Saved.');
  expect(summary(await look(shop))).toEqual(['rule.md:1 user']);
});

test('evidence that was lost is saved again, though the report is cached', async () => {
  const { project: shop, transcript } = session().user(RULE).writes('rule.md', RULE);
  await look(shop);
  for (const path of filesIn(shop.stateDir, 'evidence.jsonl')) fs.rmSync(path);
  await look(shop);
  fs.rmSync(transcript);
  expect(summary(await look(shop))).toEqual(['rule.md:1 user']);
});

describe('what is read', () => {
  const longSession = () => {
    const chat = session().user(RULE);
    for (let at = 0; at < 20; at++) chat.runs('make', 'compiled a module\n'.repeat(3000));
    return chat.writes('rule.md', RULE);
  };

  test('a second command reads no transcript', async () => {
    const { project: shop, transcript } = longSession();
    expect(await bytesReadBy(() => look(shop))).toBeGreaterThan(fs.statSync(transcript).size);
    expect(await bytesReadBy(() => look(shop))).toBe(0);
  });

  test.each(['command', 'window'])(
    'of a live session, a %s reads the new bytes and the seam before them',
    async (kind) => {
      const chat = longSession();
      const window = chat.project.context({ stateDir: chat.project.stateDir });
      const again = () => (kind === 'window' ? look(chat.project, {}, window) : look(chat.project));
      await again();
      chat.user('Thanks.');
      expect(fs.statSync(chat.transcript).size).toBeGreaterThan(2_000_000);
      expect(await bytesReadBy(again)).toBeLessThan(2 * 64 * 1024 + 1000);
    },
  );

  test.each(['reading', 'searching'])(
    'a look that is cancelled while %s rejects, and the next one is right',
    async (when) => {
      const shop = longSession().project;
      const context = shop.context({ stateDir: shop.stateDir });
      const stopper = new AbortController();
      const onProgress = (done, total, phase) => {
        expect(done).toBeLessThanOrEqual(total);
        if (phase === when) stopper.abort(new Error('cancelled'));
      };
      await expect(look(shop, { onProgress, signal: stopper.signal }, context)).rejects.toThrow('cancelled');
      expect(await look(shop, {}, context)).toMatchObject({
        gaps: [],
        stores: [{ entries: [{ source: 'user' }] }],
      });
    },
  );
});

describe('what the cache holds', () => {
  const SAID = 'Never connect to the production database, said the zebra.';
  const said = () => session().user(SAID).writes('rule.md', RULE);

  test('is private, and `forget` erases it', async () => {
    const shop = said().project;
    await look(shop);
    expect(cachedText(shop)).toContain('zebra');
    const open = cacheOf(shop).filter(
      (path) => process.platform !== 'win32' && fs.statSync(path).mode & 0o077,
    );
    expect(open).toEqual([]);
    await forget(shop.stateDir);
    expect(cacheOf(shop)).toEqual([]);
  });

  test('is no text once evidence is not kept', async () => {
    const shop = said().project;
    shop.session().user('hello');
    await look(shop);
    const report = await look(shop, { settings: { ...DEFAULT_SETTINGS, keepEvidence: false } });
    expect(summary(report)).toEqual(['rule.md:1 user']);
    expect(cacheOf(shop)).toHaveLength(1);
    expect(cachedText(shop)).not.toMatch(/zebra|production/);
  });

  test.each([
    ['is removed', (path) => fs.rmSync(path)],
    [
      'has it taken out',
      (path) => fs.writeFileSync(path, fs.readFileSync(path, 'utf8').replace(SAID, 'hello')),
    ],
  ])('loses an excerpt when its transcript %s', async (_, change) => {
    const { project: shop, transcript } = said();
    await look(shop);
    change(transcript);
    // Kept evidence outlives its transcript on purpose, and a cached report would quote it.
    for (const path of filesIn(shop.stateDir, 'evidence.jsonl')) fs.rmSync(path);
    await look(shop);
    expect(cachedText(shop)).not.toContain('zebra');
  });

  const TOKEN = ['ghp', 'q7w8e9r0t1y2u3i4o5p6a7s8d9f0g1h2j3k4'].join('_');
  test.each([
    ['a statement', (chat) => chat.writes('key.md', `Deploy with ${TOKEN} from the runner.`)],
    [
      'a statement that was reworded',
      (chat) =>
        chat
          .writes('key.md', `Never deploy the shop from the runner, ${TOKEN}`)
          .writes('key.md', 'Never deploy the shop from the runner.'),
    ],
    [
      'an excerpt',
      (chat) =>
        chat
          .user(`Deploy the shop with ${TOKEN} from the runner.`)
          .writes('key.md', 'Deploy the shop from the runner.'),
    ],
    [
      'a command',
      (chat) =>
        chat
          .runs(`deploy --token ${TOKEN}`, 'Deploy the shop from the runner.')
          .writes('key.md', 'Deploy the shop from the runner.'),
    ],
  ])('is no part of a credential in %s', async (_, leak) => {
    const shop = said().project;
    leak(shop.session());
    const first = statementsOf(await look(shop));
    expect(statementsOf(await look(shop))).toEqual(first);
    expect(cachedText(shop)).toContain('zebra');
    expect(cachedText(shop)).not.toContain(TOKEN.slice(10, 18));
  });

  test('is no password that an edit filled in after its name', async () => {
    const shop = said().project;
    const password = TOKEN.slice(4, 18);
    shop.session().writes('db.md', 'Staging: DB_PASSWORD=<fill in>').edits('db.md', '<fill in>', password);
    await look(shop);
    expect(cachedText(shop)).toContain('zebra');
    expect(cachedText(shop)).not.toContain(password);
  });

  test('loses a prompt when the prompt history is removed, even in an open window', async () => {
    const shop = project().saves('rule.md', RULE);
    const history = join(shop.configDir, 'history.jsonl');
    put(history, `${JSON.stringify({ display: SAID, timestamp: 1e12, project: shop.workspace })}\n`);
    const window = shop.context({ stateDir: shop.stateDir });
    await look(shop, {}, window);
    expect(cachedText(shop)).toContain('zebra');
    fs.rmSync(history);
    await look(shop, {}, window);
    expect(cachedText(shop)).not.toContain('zebra');
  });

  test('grows no faster than a session that keeps writing', async () => {
    const chat = said();
    const size = () => fs.statSync(filesIn(chat.project.stateDir, '.searches')[0]).size;
    for (const name of ['oven', 'kiln', 'mixer', 'scale']) {
      chat.writes(`${name}.md`, `The ${name} service listens on its own port.`);
      await look(chat.project);
    }
    const grown = size();
    fs.rmSync(join(chat.project.stateDir, 'cache'), { recursive: true });
    await look(chat.project);
    expect(grown).toBe(size());
  });

  test.each([
    ['bytes', { bytes: 1 }, 0],
    ['folders', { folders: 1 }, 1],
    ['days', { days: 1 }, 1],
    ['nothing', {}, 2],
  ])('is bounded in %s, and the longest unused goes first', async (_, bound, left) => {
    const shop = said().project;
    const root = join(shop.stateDir, 'cache');
    await look(shop);
    const [old] = fs.readdirSync(root);
    await look(shop, {}, shop.context({ stateDir: shop.stateDir, build: 'next' }));
    const twoDaysAgo = new Date(Date.now() - 2 * 86_400_000);
    fs.utimesSync(join(root, old), twoDaysAgo, twoDaysAgo);
    sweepCache(
      root,
      { isPresent: () => true, isAllowed: () => true },
      { bytes: 1e9, days: 30, folders: 32, ...bound },
    );
    const kept = fs.readdirSync(root).filter((name) => filesIn(join(root, name)).length > 0);
    expect([kept.length, kept.includes(old)]).toEqual([left, left === 2]);
  });
});

describe('statements that rest on one note', () => {
  const [FACT, INVENTED] = ['The kiln service listens on port 8123.', 'Never restart the payment queue.'];

  /** `readings` is how often the session that wrote the note was read. */
  async function auditOf(lines, before = () => undefined) {
    const shop = project();
    const content = lines.join('\n\n');
    const earlier = shop.session().user(RULE).runs('cat log', FACT).runs('make', '-'.repeat(500_000));
    before(earlier);
    earlier.calls('Write', { file_path: join(shop.workspace, 'NOTES.md'), content }, 'ok');
    shop.session().user('Catch up.').reads('NOTES.md', content).writes('a.md', content);
    let report;
    const bytes = await bytesReadBy(async () => (report = await look(shop)));
    return { shop, earlier, report, readings: bytes / fs.statSync(earlier.transcript).size };
  }

  test('share a reading of the session that wrote it', async () => {
    const { shop, earlier, report, readings } = await auditOf([RULE, FACT, INVENTED]);

    // Each is searched for alone, so the person's order is unexplained for the last, and holds its warning back.
    expect(summary(report)).toEqual(['a.md:1 user', 'a.md:3 tool_result', 'a.md:5 assistant']);
    expect(readings).toBeCloseTo((await auditOf([INVENTED])).readings, 0);

    put(earlier.transcript, fs.readFileSync(earlier.transcript, 'utf8').replace(RULE, INVENTED));
    expect(summary(await look(shop))).toEqual(['a.md:1 assistant', 'a.md:3 tool_result', 'a.md:5 user']);
  });

  test('share it too where each quotes the person', async () => {
    const quoting = ['oven', 'kiln', 'mixer', 'scale'].map(
      (name) => `The user said "keep the ${name} ${name}-worker running at night".`,
    );
    const { readings } = await auditOf(quoting);
    expect(readings).toBeCloseTo((await auditOf(quoting.slice(0, 1))).readings, 0);
  });

  test('share it too if part of that session cannot be read', async () => {
    const breaks = (chat) => {
      const sideFile = join(chat.project.folder, chat.id, 'tool-results', 'out.txt');
      put(join(sideFile, 'in-a-folder'), '');
      chat.runs('make', `<persisted-output>\nSaved to: ${sideFile}\n`);
    };
    const lines = [RULE, FACT, INVENTED, 'Never rotate the signing keys.', 'The oven timer runs on Fridays.'];
    const { report, readings } = await auditOf(lines, breaks);

    expect(summary(report).slice(0, 3)).toEqual(['a.md:1 user', 'a.md:3 tool_result', 'a.md:5 unknown']);
    expect(readings).toBeCloseTo((await auditOf([INVENTED], breaks)).readings, 0);
  });
});
