// A second opinion, from choosing the statements to keeping the answers. The caller brings the model.
import { changeState } from '../history/state-folder';
import { groupBy } from '../language/groups';
import type { Reply, Requests, Tally } from '../opinions/asking';
import { KeptAnswers } from '../opinions/kept-answers';
import { outgoing } from '../opinions/outgoing';
import { checkReply, type Fault } from '../opinions/replies';
import { requestsFor, type Request } from '../opinions/requests';
import { isHealthRule } from '../rules/rule';
import { repositoriesOf } from './outdated/code-facts';
import { truthQuestions } from './outdated/truth-questions';
import type { Audit } from './pipeline';
import type { Report, Statement } from './report';
import { questionsOnSources } from './source-passages';

export interface Selection {
  /** The ids of the statements to consider. By default, those of the whole workspace. */
  readonly statements?: readonly string[] | undefined;
  /** Ask about each of them, not only the flagged and doubtful ones. */
  readonly all: boolean;
  /** Do not ask whether they are still true. */
  readonly onlySources?: boolean;
}

/** The size of a run, before anything is sent. */
export interface Extent {
  readonly requests: number;
  readonly bytes: number;
  /** The statements to ask about. */
  readonly statements: number;
  /** A statement may get two: where it came from, and whether it is still true. */
  readonly questions: number;
  /** Those that are left out: they already have an answer, have no transcript, or are not in doubt. */
  readonly answered: number;
  readonly untraced: number;
  readonly settled: number;
}

export class Consultation implements Requests {
  private constructor(
    private readonly stateDir: string,
    private readonly requests: readonly Request[],
    readonly extent: Extent,
  ) {}

  /** Sends nothing. */
  static async prepare(audit: Audit, stateDir: string, selection: Selection): Promise<Consultation> {
    const chosen = chosenIn(audit.report, selection.statements);
    const wanted = chosen.filter(
      (one) => one.basis === 'transcript' && (selection.all || (!one.opinion && isInDoubt(one))),
    );
    const { locations } = audit.memory;
    const { questions, credentials } = await questionsOnSources(audit, new Set(wanted.map(({ id }) => id)));
    const truth = await truthQuestions(
      audit,
      selection.onlySources ? [] : chosen,
      selection.all,
      (more) => outgoing(locations.home, [...credentials, ...more]),
      audit.checkCancelled,
    );
    const open = [...groupBy([...questions, ...truth], ({ store }) => store)].flatMap(([store, own]) => {
      const kept = new KeptAnswers(stateDir, store).refresh();
      return own.filter((question) => !kept.has(question));
    });
    const requests = requestsFor(open);
    const asked = new Set(open.map(({ statement }) => statement));
    const rest = chosen.filter(({ id }) => !asked.has(id));
    const checked = new Set(truth.map(({ statement }) => statement));
    const isAnswered = ({ id, opinion }: Statement): boolean => opinion !== null || checked.has(id);
    const answered = rest.filter(isAnswered).length;
    // With code to check it against, even a statement with no transcript can be asked about.
    const hasCode = repositoriesOf(locations.workspaces).length > 0;
    const settled = rest.filter(
      (one) => !isAnswered(one) && !selection.all && (one.basis !== 'transcript' ? hasCode : !isInDoubt(one)),
    ).length;
    return new Consultation(stateDir, requests, {
      requests: requests.length,
      bytes: requests.reduce((sum, { prompt }) => sum + Buffer.byteLength(prompt), 0),
      statements: asked.size,
      questions: open.length,
      answered,
      untraced: rest.length - answered - settled,
      settled,
    });
  }

  get count(): number {
    return this.requests.length;
  }

  promptAt(index: number): string {
    return (this.requests[index] as Request).prompt;
  }

  async take(index: number, { text, model }: Reply): Promise<Tally> {
    const checked = checkReply(this.requests[index] as Request, text);
    const good = checked.filter((one) => 'result' in one);
    const bad: Partial<Record<Fault, number>> = {};
    for (const one of checked) if ('fault' in one) bad[one.fault] = (bad[one.fault] ?? 0) + 1;
    for (const [store, answers] of groupBy(good, ({ question }) => question.store))
      await changeState(this.stateDir, () => new KeptAnswers(this.stateDir, store).keep(answers, model));
    return { kept: good.length, bad };
  }
}

/** Erases the answers on some statements, or all of the workspace's. Returns their number. */
export async function discardAnswers(
  stateDir: string,
  { stores }: Report,
  statements: Selection['statements'],
): Promise<number> {
  const ids = statements && new Set(statements);
  return changeState(stateDir, () =>
    stores.reduce((sum, { path }) => sum + new KeptAnswers(stateDir, path).discard(ids), 0),
  );
}

function chosenIn({ stores }: Report, ids: Selection['statements']): Statement[] {
  const wanted = ids && new Set(ids);
  const chosen = stores.flatMap(({ kind, entries }) =>
    entries
      .flatMap(({ statements }) => statements)
      // People write instruction files too, so a line there with no write is not worth a mention.
      .filter(({ id, written }) => wanted?.has(id) ?? (kind === 'memory' || written !== null)),
  );
  return [...new Map(chosen.map((statement) => [statement.id, statement])).values()];
}

function isInDoubt({ findings, source, evidence, searched, kept }: Statement): boolean {
  const isFlagged = findings.some(({ rule }) => !isHealthRule(rule));
  const isWeak = evidence[0]?.strength === 'likely' || Boolean(searched?.possibleSource);
  return !kept && (isFlagged || source === 'unknown' || isWeak);
}
