import type { Workspace } from '../../agents/agent';
import { locate, thisMachine } from '../../agents/registry';
import { OtherStores, type StoreSummary } from '../../audit/other-stores';
import { commitLines } from '../../audit/outdated/commit-lines';
import type { Report } from '../../audit/report';
import type { Scope } from '../../audit/request';
import type { Plan } from '../../edits/plan';
import type { Settings } from '../../history/settings';
import { planStoreCopy, type StoreCopy } from '../../proposals/store-copy';
import type { Fix, Proposal, FixLocation } from '../../proposals/tidy/fix';
import { planTidy } from '../../proposals/tidy/plan';
import { proposeTidy } from '../../proposals/tidy/propose';
import type { Supervision } from './protocol';
import type { WindowState } from './window-state';

type Request = Scope & { readonly settings: Settings };

export class HealthJobs {
  /** Caches proposals, because the editor asks for quick fixes at every cursor move. */
  readonly #proposals = new WeakMap<Report, Proposal>();

  constructor(private readonly window: WindowState) {}

  propose(): Proposal {
    const { report } = this.window;
    const proposal = (report && this.#proposals.get(report)) ?? proposeTidy(report?.stores ?? []);
    if (report) this.#proposals.set(report, proposal);
    return proposal;
  }

  /** The fixes at a line, including the answers to questions, since choosing a quick fix answers the question. */
  fixesAt({ store, file, line }: FixLocation): Fix[] {
    const { fixes, questions } = this.propose();
    return [...fixes, ...questions.flatMap(({ choices }) => choices)].filter(
      (fix) => fix.store === store && fix.settles.some((one) => one.file === file && one.line === line),
    );
  }

  /** Resolves to true if the next audit will have other findings. */
  async gatherProofs(supervision?: Supervision): Promise<boolean> {
    return (await this.window.audit?.gatherProofs(supervision?.signal)) ?? false;
  }

  commit(proof: Parameters<typeof commitLines>[0], name: string | undefined): Promise<string[]> {
    return commitLines(proof, name, this.window.audit?.locations.workspaces ?? []);
  }

  plan(fixes: readonly Fix[]): Plan {
    return planTidy(fixes, this.window.report?.stores ?? []);
  }

  /** This job writes only to the cache, and runs in a thread of its own. */
  stores(request: Request): Promise<StoreSummary[]> {
    return new OtherStores(this.window.stateDir, request).summaries();
  }

  async planCopy(request: Request, from: string, into: Workspace): Promise<StoreCopy> {
    const all = new OtherStores(this.window.stateDirToWrite(), request);
    const found = all.stranded(from);
    const [own] = locate({ ...request, workspaces: [into], ...thisMachine() }).stores;
    const to = own?.path ?? '';
    const copy = planStoreCopy(found.path, to);
    if (copy.plan.files.length > 0) await all.copyEvidence(found, to);
    return copy;
  }
}
