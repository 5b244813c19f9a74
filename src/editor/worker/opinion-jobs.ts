import { Consultation, discardAnswers, type Extent, type Selection } from '../../audit/consultation';
import { audit } from '../../audit/pipeline';
import type { AuditRequest } from '../../audit/request';
import { Refusal } from '../../history/refusal';
import type { Reply, Tally } from '../../opinions/asking';
import type { WindowState } from './window-state';

/** A run has a thread of its own, which holds its requests. The extension calls the model, as only it can reach the editor's. */
export class OpinionJobs {
  #consultation: Consultation | undefined;

  constructor(private readonly window: WindowState) {}

  async prepare(request: AuditRequest, selection: Selection): Promise<Extent> {
    const audited = await audit({ ...request, mayRecord: false }, this.window.context);
    if (audited.stateProblem !== null) throw new Refusal(audited.stateProblem);
    this.#consultation = await Consultation.prepare(audited, this.window.stateDir, selection);
    return this.#consultation.extent;
  }

  promptAt(index: number): string {
    return (this.#consultation as Consultation).promptAt(index);
  }

  take(index: number, reply: Reply): Promise<Tally> {
    return (this.#consultation as Consultation).take(index, reply);
  }

  /** This one runs in the window's own thread. */
  async discard(statements: Selection['statements']): Promise<number> {
    const { report } = this.window;
    return report ? discardAnswers(this.window.stateDirToWrite(), report, statements) : 0;
  }
}
