// Random sessions of an agent and a person. Every line is unique, so a model can follow each one.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sidesOf } from '../../src/audit/changes/file-versions';
import { applyPlan } from '../../src/edits/apply';
import { changedLinesOf } from '../../src/edits/changed-lines';
import { peekUndo, undo } from '../../src/edits/undo';
import { Refusal } from '../../src/history/refusal';
import { planDeletion } from '../../src/proposals/deletion';
import { planRestore, planRevert } from '../../src/proposals/reverting';
import { entryTarget, statementTarget } from '../../src/proposals/targets';
import { planTidy } from '../../src/proposals/tidy/plan';
import { proposeTidy } from '../../src/proposals/tidy/propose';
import { project } from '../support/project';
import { reviewerOf } from '../support/reviewer';

/** For a longer search: `MEMBLAME_SEED=7 MEMBLAME_RUNS=500`. */
const RUNS = {
  seed: Number(process.env.MEMBLAME_SEED ?? 1),
  numRuns: Number(process.env.MEMBLAME_RUNS ?? 20),
};
const INDEX = 'MEMORY.md';
const ENTRIES = ['a.md', 'b.md', 'c.md'];

const linesIn = (text) => (text ?? '').split(/\uFEFF|\r?\n/).filter(Boolean);
const without = (lines, others) => lines.filter((line) => !others.includes(line));
const pick = (items, number) => items[number % items.length];

class World {
  #count = 0;
  readonly shop = project();
  /** Lines that the person wrote or reviewed, and lines that they removed. A revert must respect both. */
  readonly approved = new Set();
  readonly deleted = new Set();
  /** What each of Memblame's changes did, for `undo` to be held to. */
  readonly done = [];
  person;
  view;

  constructor(readonly style) {}

  async start() {
    this.session = this.shop.session();
    for (const file of ENTRIES.slice(0, 2))
      this.shop.saves(file, this.text(file, [this.line(file), this.line(file)]));
    this.shop.saves(
      INDEX,
      this.text(
        INDEX,
        ENTRIES.slice(0, 2).map((file) => this.indexLine(file)),
      ),
    );
    this.person = await reviewerOf(this.shop);
    for (const line of this.all()) this.approved.add(line);
    await this.look();
  }

  word = () => `w${++this.#count}x`;
  line = (file) => `${file === 'b.md' ? '' : '- '}${this.word()} ${this.word()} ${this.word()}`;
  indexLine = (file) => `- [${this.word()}](${file}) — ${this.word()} ${this.word()}`;
  read = (file) => (existsSync(join(this.shop.store, file)) ? this.shop.read(file) : null);
  files = () => Object.fromEntries(readdirSync(this.shop.store).map((file) => [file, this.read(file)]));
  all = () => Object.values(this.files()).flatMap(linesIn);
  look = async (request?) => (this.view = await this.person.look(request));
  pending = () => this.view.changes.map(({ file }) => file).sort();

  /** b.md has paragraphs, and the others are lists. */
  text(file, lines) {
    const { mark, ending } = this.style;
    return mark + lines.map((line) => line + ending).join(file === 'b.md' ? ending : '');
  }

  /** The new text of each file, for an edit by hand or by the agent. */
  edited({ file, edit, at, withIndex }) {
    const lines = linesIn(this.read(file));
    const place = at % Math.max(lines.length, 1);
    if (edit === 'insert' || lines.length === 0) lines.splice(at % (lines.length + 1), 0, this.line(file));
    else if (edit === 'reword') lines[place] += ` ${this.word()}`;
    else if (edit === 'replace') lines[place] = this.line(file);
    else if (edit === 'move') lines.push(...lines.splice(place, 1));
    else lines.splice(place, edit === 'drop' ? 1 : 0);
    const isGone = (edit === 'remove' && this.read(file) !== null) || lines.length === 0;
    const index = linesIn(this.read(INDEX));
    const listed = index.findIndex((line) => line.includes(`(${file})`));
    index.splice(listed < 0 ? index.length : listed, 1, ...(isGone ? [] : [this.indexLine(file)]));
    return [
      [file, isGone ? null : this.text(file, lines)],
      ...(withIndex ? [[INDEX, this.text(INDEX, index)]] : []),
    ];
  }

  /** Applies a plan, and gives the lines that went and came. */
  async apply(plan) {
    const [files, before, pending] = [this.files(), this.all(), this.pending()];
    await applyPlan(plan, this.shop.stateDir);
    const [went, came] = [without(before, this.all()), without(this.all(), before)];
    this.done.push({ went, came, files, pending, wasDeleted: came.filter((line) => this.deleted.has(line)) });
    for (const line of went) this.deleted.add(line);
    await this.look();
    expect(without(this.pending(), pending), 'Memblame’s own change needs no review').toEqual([]);
    return { went, came };
  }

  expectAnnounced(files, { went, came }) {
    const { removedLines, restoredLines } = changedLinesOf(files);
    expect([removedLines, restoredLines].map((lines) => lines.map(({ text }) => text).sort())).toEqual([
      went.toSorted(),
      came.toSorted(),
    ]);
    for (const line of came) this.deleted.delete(line);
    expect(new Set(this.all()).size, 'no line is doubled').toBe(this.all().length);
  }
}

const isIndexLine = (line) => line.includes('](');

const ACTIONS = {
  async agent(world, step) {
    for (const [file, text] of world.edited(step)) {
      if (text !== null) world.session.writes(file, text);
      else rmSync(join(world.shop.store, file));
    }
    await world.look();
  },

  async person(world, step) {
    const before = world.all();
    const saved = world.edited(step).map(([file, text]) => {
      if (text !== null) world.shop.saves(file, text);
      else rmSync(join(world.shop.store, file));
      return { path: join(world.shop.store, file), text };
    });
    for (const line of without(world.all(), before)) world.approved.add(line);
    for (const line of without(before, world.all())) world.deleted.add(line);
    await world.look({ saved });
  },

  async delete(world, { file, at, withIndex: isWhole }) {
    const { stores } = world.view.report;
    const entry = stores[0]?.entries.find((one) => one.file === file);
    if (!entry?.statements.length) return;
    const statement = pick(entry.statements, at);
    const target = isWhole
      ? entryTarget(world.shop.store, entry)
      : statementTarget(world.shop.store, entry, statement);
    const plan = planDeletion([target], stores);
    const { went, came } = await world.apply(plan);
    const isNamed = (line) =>
      line.includes(`(${file})`) || plan.removed.some(({ text }) => line.endsWith(text));
    expect(
      went.filter((line) => !isNamed(line)),
      'only what it names goes',
    ).toEqual([]);
    expect(came.filter((line) => !isIndexLine(line))).toEqual([]);
  },

  async tidy(world) {
    const { stores } = world.view.report;
    const { fixes } = proposeTidy(stores);
    if (fixes.length === 0) return;
    const { went, came } = await world.apply(planTidy(fixes, stores));
    // No two lines say the same, so only a dead link may go.
    expect(
      went.filter((line) => !fixes.some(({ rule }) => rule === 'dead-link') || !isIndexLine(line)),
    ).toEqual([]);
    for (const line of came) world.deleted.delete(line);
  },

  async accept(world, { at }) {
    const [change, files] = [pick(world.view.changes, at), world.files()];
    if (!change) return;
    await world.person.context.state.accept([change]);
    // An index line still goes with its entry.
    for (const line of linesIn(files[change.file])) if (!isIndexLine(line)) world.approved.add(line);
    await world.look();
    expect([world.files(), world.pending().includes(change.file)]).toEqual([files, false]);
  },

  async revert(world, { at, withIndex: isAll, side }) {
    if (world.view.changes.length === 0) return;
    const changes = isAll ? world.view.changes : [pick(world.view.changes, at)];
    const sides = changes.map(({ file }) => sidesOf(world.person.historyOf(), file, 'changes'));
    let conflicts;
    try {
      ({ conflicts } = planRevert(changes, world.person.historyOf));
    } catch (error) {
      expect([isAll, error.message]).toEqual([
        false,
        expect.stringContaining('The index changed together with'),
      ]);
      return;
    }
    if (conflicts.length > 0)
      await expect(
        applyPlan(planRevert(changes, world.person.historyOf), world.shop.stateDir),
      ).rejects.toThrow(Refusal);
    const plan = planRevert(changes, world.person.historyOf, conflicts.length > 0 ? { side } : {});
    const { went, came } = await world.apply(plan);

    const asked = conflicts.flatMap(({ earlier, current }) => [...earlier, ...current]);
    const unasked = (lines) => without(lines, asked).filter((line) => !isIndexLine(line));
    const chosen = (lines) =>
      side === 'earlier' ? unasked(lines) : lines.filter((line) => !isIndexLine(line));
    expect(
      chosen(went).filter((line) => world.approved.has(line)),
      'their lines stay',
    ).toEqual([]);
    expect(
      chosen(came).filter((line) => world.deleted.has(line)),
      'deleted lines stay away',
    ).toEqual([]);
    const shown = (a, b) => unasked(sides.flatMap((one) => without(linesIn(one[a]), linesIn(one[b])))).sort();
    expect([unasked(went).sort(), unasked(came).sort()], 'it does what the diff showed').toEqual([
      shown('after', 'before'),
      shown('before', 'after'),
    ]);
    expect(world.pending().filter((file) => changes.some((change) => change.file === file))).toEqual([]);
    for (const { file } of changes.filter((one) => one.kind === 'added' && world.read(one.file) === null))
      expect(world.read(INDEX) ?? '').not.toContain(`(${file})`);
    world.expectAnnounced(plan.files, { went, came });
  },

  async restore(world, { file, at }) {
    const history = world.person.historyOf();
    const versions = (history.files.get(file) ?? []).filter(
      ({ hash }) => hash && hash !== history.latest(file).hash,
    );
    const version = pick(versions, at);
    if (!version) return;
    const plan = planRestore({ store: world.shop.store, file }, version.hash, world.person.historyOf);
    world.expectAnnounced(plan.files, await world.apply(plan));
    expect([world.read(file), world.pending().includes(file)]).toEqual([history.textOf(version), false]);
  },

  async undo(world, { side }) {
    const last = world.done.at(-1);
    const next = await peekUndo(world.shop.stateDir).catch((error) => {
      expect(error.message).toContain('has been created again');
    });
    if (!next) return;
    const before = world.all();
    const { files } = await undo(world.shop.stateDir, { side: next.conflicts.length > 0 ? side : undefined });
    world.done.pop();
    const [went, came] = [without(before, world.all()), without(world.all(), before)];
    const asked = (key) => (side === 'earlier' ? next.conflicts.flatMap((conflict) => conflict[key]) : []);
    expect(without(went, [...last.came, ...asked('current')]), 'later lines stay').toEqual([]);
    expect(without(came, [...last.went, ...asked('earlier')]), 'only its own lines return').toEqual([]);
    expect(
      without(last.went, [...world.all(), ...next.conflicts.flatMap(({ earlier }) => earlier)]),
      'all of them return',
    ).toEqual([]);
    world.expectAnnounced(files, { went, came });
    for (const line of last.went) world.deleted.delete(line);
    for (const line of last.wasDeleted) if (went.includes(line)) world.deleted.add(line);
    await world.look();
    if (last.isLatest)
      expect([world.files(), world.pending()], 'an undo at once is exact').toEqual([
        last.files,
        last.pending,
      ]);
  },
};

const step = fc.record({
  action: fc.constantFrom(
    'agent',
    'agent',
    'agent',
    'person',
    'person',
    'revert',
    'revert',
    'undo',
    'undo',
    'delete',
    'restore',
    'accept',
    'tidy',
  ),
  file: fc.constantFrom('a.md', ...ENTRIES),
  edit: fc.constantFrom('insert', 'insert', 'reword', 'reword', 'replace', 'drop', 'move', 'remove'),
  at: fc.nat(5),
  withIndex: fc.boolean(),
  side: fc.constantFrom('current', 'earlier'),
});
const style = fc.record({ mark: fc.constantFrom('', '\uFEFF'), ending: fc.constantFrom('\n', '\r\n') });

test(
  'no line is lost unannounced, and no deleted line returns unannounced',
  { timeout: RUNS.numRuns * 10_000 },
  async () => {
    await fc.assert(
      fc.asyncProperty(
        style,
        fc.array(step, { minLength: 8, maxLength: 20, size: 'max' }),
        async (style, steps) => {
          const world = new World(style);
          await world.start();
          for (const step of steps) {
            const count = world.done.length;
            await ACTIONS[step.action](world, step);
            world.done.forEach((change, at) => (change.isLatest = at === count));
          }
        },
      ),
      RUNS,
    );
  },
);
