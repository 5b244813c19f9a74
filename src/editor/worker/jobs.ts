import { join } from 'node:path';
import { Auditor } from '../../audit/auditor';
import type { Conversation } from '../../audit/conversation';
import type { Place, Report } from '../../audit/report';
import type { AuditRequest, Scope } from '../../audit/request';
import type { Descendant, Selection, Spread } from '../../audit/spread';
import { readStore } from '../../audit/store-files';
import type { TextTrace } from '../../audit/text-trace';
import { applyPlan, type Applied } from '../../edits/apply';
import type { Plan } from '../../edits/plan';
import { peekUndo, undo, type UndoChoice, type Undoing } from '../../edits/undo';
import { keptIds } from '../../history/kept';
import { causeOf } from '../../history/refusal';
import { writeSettings } from '../../history/settings';
import { refuseStateInside } from '../../history/state-folder';
import { planDeletion, type Target } from '../../proposals/deletion';
import { descendantsOf } from '../../proposals/descendants';
import type { RuleSettings } from '../../rules/rule';
import { ChangeLog, type Edit } from './change-log';
import { judgeChanges, type Change } from './changes';
import { planKeeping } from './keeping';
import { OwnEdits } from './own-edits';

export interface LookRequest extends Omit<AuditRequest, 'kept'> {
  /** What the person has saved, or with null deleted, since the last look. */
  readonly saved: readonly { readonly path: string; readonly text: string | null }[];
}

export interface Look {
  /** With unsaved edits. */
  readonly report: Report;
  readonly changes: readonly Change[];
  readonly stateDir: string;
  /** Why the state folder could not be read. The audit then goes on as if nothing was kept. */
  readonly stateProblem: string | null;
}

/** All that the editor asks of the core. It runs in the worker thread, and trades in plain data. */
export class Jobs {
  readonly #stateDir: string;
  readonly #auditor = new Auditor();
  readonly #ownEdits: OwnEdits;
  #followed: { readonly scope: string; readonly log: ChangeLog } | undefined;
  #report: Report | undefined;

  constructor(stateDir: string) {
    this.#stateDir = stateDir;
    this.#ownEdits = new OwnEdits(stateDir);
  }

  async look({ saved, ...asked }: LookRequest): Promise<Look> {
    const { kept, ownEdits, stateProblem } = await this.#readState();
    const request = { ...asked, kept };
    const unsaved = Object.entries(request.unsaved ?? {}).map(([path, text]) => ({ path, text }));
    const report = (this.#report = this.#auditor.audit(request));

    const log = this.#follow(request, report);
    for (const edit of ownEdits) log.excuse(edit);
    for (const { path, text } of [...saved, ...unsaved]) log.excuseSave(path, text);
    const edits = log.unseen();
    // An unsaved edit must not hide what an agent wrote to the same file.
    const isHidden = edits.some(({ path }) => request.unsaved?.[path] !== undefined);
    const onDisk = isHidden ? this.#auditor.audit({ ...request, unsaved: {} }) : report;
    return { report, changes: judgeChanges(edits, onDisk), stateDir: this.#stateDir, stateProblem };
  }

  markSeen(edits: readonly Edit[]): void {
    for (const edit of edits) this.#followed?.log.markSeen(edit);
  }

  conversation(place: Place, statementText: string): Conversation {
    return this.#auditor.conversation(place, statementText);
  }

  trace(scope: Scope, text: string): TextTrace {
    return this.#auditor.trace(scope, text);
  }

  spread(selection: Selection): Spread | undefined {
    return this.#report && this.#auditor.spread(this.#report, selection);
  }

  descendants(targets: readonly Target[]): Descendant[] {
    return this.#report ? descendantsOf(targets, this.#report, this.#auditor) : [];
  }

  planDeletion(targets: readonly Target[]): Plan {
    return planDeletion(targets, this.#report?.stores);
  }

  planKeeping(targets: readonly Target[], keep: boolean): Plan {
    return planKeeping(this.#report?.stores ?? [], targets, keep);
  }

  apply(plan: Plan): Promise<Applied> {
    const memory = this.#report?.stores.filter(({ kind }) => kind === 'memory') ?? [];
    refuseStateInside(
      this.#stateDir,
      memory.map(({ path }) => path),
    );
    return applyPlan(plan, this.#stateDir);
  }

  peekUndo(choice: UndoChoice): Promise<Undoing | undefined> {
    return peekUndo(this.#stateDir, choice);
  }

  undo(choice: UndoChoice): Promise<Undoing> {
    return undo(this.#stateDir, choice);
  }

  mirrorSettings(settings: RuleSettings): Promise<void> {
    return writeSettings(this.#stateDir, settings);
  }

  async #readState(): Promise<{ kept: string[]; ownEdits: Edit[]; stateProblem: string | null }> {
    try {
      return { kept: await keptIds(this.#stateDir), ownEdits: this.#ownEdits.read(), stateProblem: null };
    } catch (error) {
      return { kept: [], ownEdits: [], stateProblem: causeOf(error) };
    }
  }

  /** The first sight of a workspace is its baseline. */
  #follow({ workspaces, configDir }: AuditRequest, report: Report): ChangeLog {
    const texts = new Map(
      report.stores
        .filter(({ kind }) => kind === 'memory')
        .flatMap(({ path }) => readStore(path).files.map(({ file, text }) => [join(path, file), text])),
    );
    const scope = JSON.stringify([workspaces, configDir]);
    if (this.#followed?.scope === scope) this.#followed.log.observe(texts);
    else this.#followed = { scope, log: new ChangeLog(texts) };
    return this.#followed.log;
  }
}
