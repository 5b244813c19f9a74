// Where each statement of a rewrite came from: its ancestors, a call on record, or the sessions.
import { hasCue } from '../../language/cues';
import { msg } from '../../language/translatable';
import { statementKey } from '../../memory/statements';
import { searchSessions, type BestSource } from '../../provenance/best-source';
import { isSupported, UNSUPPORTED, UNTRACED } from '../../provenance/trace';
import { summarizedFileOf, type Successor } from '../../rewrites/fate';
import { inherit, newHaltsOf, predatesAlteration } from '../../rewrites/inherited-source';
import { isFromOutside } from '../../rules/promoted-outside';
import type { Provenance } from '../../rules/provenance';
import type { Origin } from '../../rules/rule';
import type { Gap } from '../report';
import type { ComparedStore, ComparisonInput } from './input';

/** Searching for more new statements than this is slow. Orders are searched for first. */
const MAX_SEARCHED_STATEMENTS = 2000;

/** An alteration of a few words can pass for a small edit, but must not keep the original's write. */
export function ownProvenanceOf({ statement, alterations }: Successor, after: ComparedStore): Provenance {
  const own = after.provenanceOf(statement);
  return alterations.length > 0 && own.original !== undefined ? UNTRACED : own;
}

export async function searchNewStatements(
  successors: readonly Successor[],
  rewrite: ComparisonInput,
): Promise<{ found: Map<Successor, BestSource>; gaps: Gap[] }> {
  const { before, after, searcher, read, onProgress, lacksSessions } = rewrite;
  const all = successors
    .filter(
      (successor) =>
        (successor.fate === 'new' || successor.newOrders.length > 0) &&
        !ownProvenanceOf(successor, after).write,
    )
    .sort((a, b) => newHaltsOf(b).length - newHaltsOf(a).length || b.newOrders.length - a.newOrders.length);
  const chosen = all.slice(0, MAX_SEARCHED_STATEMENTS);
  const texts = chosen.map(({ fate, statement, newOrders }) =>
    fate === 'new' ? statement.text : newOrders.map(({ text }) => text).join(' '),
  );
  const wanted = texts.map((text) => ({ text, isSummary: false }));
  const searched =
    wanted.length > 0
      ? await searchSessions(wanted, { sessions: read }, searcher, (done) => onProgress(done, read.length))
      : [];
  const checked = (one: BestSource, successor: Successor): [Successor, BestSource] => {
    const [best] = one.verdict.evidence;
    const verdict =
      best && predatesAlteration(best, successor, before.provenanceOf) ? UNSUPPORTED : one.verdict;
    const isInDoubt = lacksSessions && verdict.source === 'assistant';
    return [successor, { ...one, verdict: isInDoubt ? { ...UNTRACED, doubt: 'gap' } : verdict }];
  };
  const reason = msg(
    'only {0} of its {1} new statements were looked for in the sessions',
    MAX_SEARCHED_STATEMENTS,
    all.length,
  );
  return {
    found: new Map(searched.map((one, at) => checked(one, chosen[at] as Successor))),
    gaps: all.length > MAX_SEARCHED_STATEMENTS ? [{ path: after.name, reason }] : [],
  };
}

export function provenanceOfSuccessor(
  successor: Successor,
  searched: BestSource | undefined,
  { before, after, read }: ComparisonInput,
): Provenance {
  const own = ownProvenanceOf(successor, after);
  const [parent] = successor.parents;
  const isUntouched =
    parent?.entry.file === successor.entry.file &&
    statementKey(parent.statement.text) === statementKey(successor.statement.text);
  if (isUntouched) return before.provenanceOf(parent.statement);
  const inherited = inherit(before.store.path, successor, before.provenanceOf);
  if (own.write && (own.source === 'user' || inherited.basis === undefined)) return own;
  const { deleted } = own;
  if (!searched) return { ...inherited, deleted };

  const { verdict, outsideMatch } = searched;
  const [best] = verdict.evidence;
  const isFlagged = inherited.origins?.some((origin) => origin.isPromoted && isFromOutside(origin)) ?? false;
  // The user's message decides, unless it is a weak match and outside text matches too.
  if (verdict.source === 'user' && (best?.strength !== 'likely' || !(isFlagged || outsideMatch))) {
    const origins = inherited.origins?.filter(({ isPromoted }) => !isPromoted);
    return { ...UNTRACED, ...verdict, origins, deleted, basis: 'sessions' };
  }
  if (isFlagged) return { ...inherited, deleted };
  const seen =
    verdict.source !== 'tool_result' && outsideMatch
      ? { ...UNSUPPORTED, source: 'tool_result' as const, evidence: [outsideMatch] }
      : verdict;
  const trace = { ...UNTRACED, ...seen };
  if (isFromOutside({ trace }) && summarizedFileOf(successor) === undefined && givesStrictOrder(successor)) {
    return {
      ...trace,
      deleted,
      basis: 'sessions',
      origins: [passageAsOrigin(trace), ...(inherited.origins ?? [])],
    };
  }
  if (successor.fate !== 'new') return { ...inherited, deleted };
  return isSupported(seen) || read.length > 0
    ? { ...trace, deleted, basis: 'sessions' }
    : { ...UNTRACED, deleted };
}

/** Only a ban, a permission or a "must" counts. A rewrite may well copy ordinary how-to from documentation. */
function givesStrictOrder({ newOrders }: Successor): boolean {
  return newOrders.some(({ text, force }) => force().halt ?? (force().permits || hasCue('insists', text)));
}

function passageAsOrigin(trace: Provenance): Origin {
  const flags = { warnsOfInjection: false, isTyped: false, isLoose: false, isPromoted: true, isWhole: true };
  return { ...flags, text: trace.evidence[0]?.excerpt ?? '', trace, entryType: undefined, steps: [] };
}
