import { join } from 'node:path';
import { audit } from '../../src/audit/pipeline';
import { applyPlan } from '../../src/edits/apply';
import { undo } from '../../src/edits/undo';
import { planDeletion } from '../../src/proposals/deletion';
import { planRestore, planRevert } from '../../src/proposals/reverting';
import { entryTarget, statementTarget } from '../../src/proposals/targets';
import { DEFAULT_SETTINGS } from '../../src/rules/rule';
import { put } from './session';

/** The person at one window: it looks at a project, saves files, and acts on what it is shown. */
export class Reviewer {
  readonly context;

  constructor(
    readonly project,
    readonly settings = {},
  ) {
    this.context = project.context({ stateDir: project.stateDir });
  }

  readonly historyOf = (store = this.project.store) => this.context.state.history(store);

  async look(request = {}) {
    const workspaces = [{ path: this.project.workspace, trusted: true }];
    const settings = { ...DEFAULT_SETTINGS, ...this.settings };
    const { report, review, stateProblem } = await audit({ workspaces, settings, ...request }, this.context);
    if (stateProblem) throw new Error(stateProblem);
    return { report, ...(await review()) };
  }

  async report() {
    return (await this.look()).report;
  }

  /** A line for each, as in `modified db.md none`. */
  async changes(list = 'changes') {
    return (await this.look())[list].map(({ kind, file, writer }) => `${kind} ${file} ${writer}`).sort();
  }

  async saves(file, text) {
    const path = join(this.project.store, file);
    put(path, text);
    return this.look({ saved: [{ path, text }] });
  }

  async deletes(file, line?) {
    const { stores } = await this.report();
    const store = stores.find(({ entries }) => entries.some((entry) => entry.file === file));
    const entry = store.entries.find((one) => one.file === file);
    const statement = entry.statements.find((one) => one.line === line);
    const target = line ? statementTarget(store.path, entry, statement) : entryTarget(store.path, entry);
    await applyPlan(planDeletion([target], stores), this.project.stateDir);
  }

  async accepts() {
    await this.context.state.accept((await this.look()).changes);
  }

  async reverts(...files) {
    const changes = (await this.look()).changes.filter(({ file }) => files.includes(file));
    await applyPlan(planRevert(changes, this.historyOf), this.project.stateDir);
  }

  async restores(file, hash?) {
    await this.look();
    await applyPlan(
      planRestore({ store: this.project.store, file }, hash, this.historyOf),
      this.project.stateDir,
    );
  }

  undoes() {
    return undo(this.project.stateDir);
  }
}

/** A person who has looked at the project once, so that what follows is a change. */
export async function reviewerOf(project, settings = {}) {
  const reviewer = new Reviewer(project, settings);
  await reviewer.look();
  return reviewer;
}
