import { t } from '@vscode/l10n';
import type { FoundStore, Machine } from '../agents/agent';
import { allStores, thisMachine } from '../agents/registry';
import { Refusal } from '../history/refusal';
import { changeState } from '../history/state-folder';
import { inEnglish, type Translatable } from '../language/translatable';
import { realPath } from '../transcripts/disk';
import { AuditContext } from './context';
import { countFlaggedNotes, isCountedWarning, withoutCopies } from './flagged-notes';
import { audit } from './pipeline';
import { KeptEvidence } from './recall/kept-evidence';
import type { Store } from './report';
import type { AuditRequest } from './request';

/** `stores --json` prints these. */
export interface StoreSummary {
  readonly agent: string | undefined;
  readonly path: string;
  readonly label: Translatable;
  /** The folders that load it. */
  readonly projects: readonly string[];
  /** The folders that it was named after and that no longer load it, where any is on record. */
  readonly formerProjects: readonly string[];
  readonly current: boolean;
  readonly stranded: boolean;
  readonly shared: boolean;
  readonly entries: number;
  readonly warnings: number;
  /** The notes that those warnings are on. */
  readonly flaggedNotes: number;
  /** When a file of it was last saved, in ISO form. */
  readonly modified: string | null;
}

/** The arguments of `audit` for one store. */
export interface OtherAudit {
  readonly context: AuditContext;
  readonly request: AuditRequest;
}

/** The stores of every project on the machine. */
export class OtherStores {
  readonly #found: readonly FoundStore[];

  constructor(
    private readonly stateDir: string,
    private readonly request: AuditRequest,
    private readonly machine: Machine = thisMachine(),
  ) {
    const { workspaces, agent, configDir } = request;
    this.#found = allStores({ ...machine, workspaces, agent, configDir });
  }

  /** Audits each store without recording its history. This workspace's stores come first, then the newest. */
  async summaries(): Promise<StoreSummary[]> {
    const audited = new Map<string, Store>();
    const summaries: StoreSummary[] = [];
    for (const found of this.#found) {
      if (!audited.has(found.path)) {
        const { context, request } = this.#auditOf(found);
        const { report, stateProblem } = await audit({ ...request, mayRecord: false }, context);
        if (stateProblem !== null) throw new Refusal(stateProblem);
        for (const store of report.stores) if (!audited.has(store.path)) audited.set(store.path, store);
      }
      summaries.push(summaryOf(found, audited.get(found.path)));
    }
    return summaries
      .filter(({ entries, current }) => entries > 0 || current)
      .sort(
        (a, b) => Number(b.current) - Number(a.current) || (b.modified ?? '').localeCompare(a.modified ?? ''),
      );
  }

  /** The store of a moved or deleted project that a name refers to. */
  stranded(name: string): FoundStore {
    const stranded = this.#named(name).filter(({ isStranded }) => isStranded);
    if (stranded.length === 0)
      throw new Refusal(
        t('{0} is in use. Only the memory of a moved or deleted project can be copied.', name),
      );
    return onlyOne(name, stranded);
  }

  /** The folder to open as a workspace, to audit the store that a name means. */
  workspaceOf(name: string): string {
    const { path, projects } = onlyOne(name, this.#named(name));
    return projects[0] ?? path;
  }

  /** A name is a store's path, its label, or the folder that it belongs or belonged to. Refuses if there is none. */
  #named(name: string): FoundStore[] {
    const named = this.#found.filter(({ path, label, projects, formerProjects }) =>
      [path, inEnglish(label), ...projects, ...formerProjects].includes(name),
    );
    if (named.length === 0) throw new Refusal(t('{0} is not a store on this machine.', name));
    return named;
  }

  /** No transcript wrote the copied statements, so they get the evidence, and with it the warnings, of the originals. */
  async copyEvidence(found: FoundStore, to: string): Promise<void> {
    if (this.request.settings.keepEvidence === false) return;
    const { context, request } = this.#auditOf(found);
    const { report, stateProblem } = await audit(request, context);
    if (stateProblem !== null) throw new Refusal(stateProblem);
    const entries = report.stores.find(({ path }) => path === found.path)?.entries ?? [];
    const statements = entries.flatMap(({ file, statements: own }) =>
      own.map(({ text }) => ({ file, text })),
    );
    await changeState(this.stateDir, () =>
      new KeptEvidence(this.stateDir, to)
        .refresh()
        .inherit(new KeptEvidence(this.stateDir, found.path).refresh(), statements),
    );
  }

  /** For the first of these real paths that is a store. */
  auditOfAny(paths: readonly string[]): OtherAudit | undefined {
    const [found] = paths.flatMap((path) => this.#found.filter((one) => realPath(one.path) === path));
    return found && this.#auditOf(found);
  }

  #auditOf({ agent, locateOptions }: FoundStore): OtherAudit {
    const { workspaces, configDir, env, storeName } = locateOptions;
    const { settings, onProgress, signal } = this.request;
    return {
      context: new AuditContext(this.stateDir, { ...this.machine, env }),
      // The user has not said that they trust the other projects, so git does not run there.
      request: { workspaces, agent, configDir, storeName, settings, onProgress, signal, defersProofs: true },
    };
  }
}

function onlyOne(name: string, stores: readonly FoundStore[]): FoundStore {
  const [store, ...more] = stores;
  if (store && more.length === 0) return store;
  const paths = stores.map(({ path }) => path).join(', ');
  throw new Refusal(t('{0} is ambiguous. Give one of these paths: {1}', name, paths));
}

function summaryOf(found: FoundStore, store: Store | undefined): StoreSummary {
  const { agent, path, label, projects, formerProjects } = found;
  const entries = store ? withoutCopies(store).entries : [];
  const findings = [
    ...entries.flatMap(({ statements }) => statements.flatMap((one) => one.findings)),
    ...(store?.findings ?? []),
  ];
  return {
    agent,
    path,
    label,
    projects,
    formerProjects,
    current: found.isCurrent,
    stranded: found.isStranded,
    shared: projects.length > 1,
    entries: entries.filter(({ kind }) => kind !== 'index').length,
    warnings: findings.filter(isCountedWarning).length,
    flaggedNotes: countFlaggedNotes(store ? [store] : []),
    modified:
      entries
        .flatMap(({ modified }) => modified ?? [])
        .sort()
        .at(-1) ?? null,
  };
}
