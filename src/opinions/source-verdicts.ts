// Applies kept answers to what the local judge found. It reads nothing, so it also works once a transcript is gone.
import { traceOf } from '../history/kept-facts';
import { statementId } from '../history/statement-id';
import { termsOf } from '../language/terms';
import type { ParsedStatement } from '../memory/statements';
import { restatement, wordingOf } from '../provenance/copies';
import type { ParsedStore } from '../provenance/current-statements';
import { doubted, isSupported, UNSUPPORTED, type Doubt } from '../provenance/trace';
import type { Provenance, ProvenanceOf } from '../rules/provenance';
import type { KeptAnswer, KeptAnswers } from './kept-answers';
import { placeKey, SOURCE, summarizedIn, type SourceResult } from './source-kind';

type SourceAnswer = KeptAnswer<SourceResult>;

/** The doubts that come from comparing words. The others are about a record that the model has not seen either. */
const DOUBTS_OF_WORDING: readonly Doubt[] = ['language', 'unmatched-order'];

/** A summary follows the statement that it restates, unless its own answer found it a source. */
export function withOpinions(
  stores: readonly ParsedStore[],
  localOf: ProvenanceOf,
  kept: readonly KeptAnswers[],
): ProvenanceOf {
  const changed = new Map<ParsedStatement, Provenance>();
  for (const { path, entries } of stores) {
    const answers = kept.find(({ store, isEmpty }) => store === path && !isEmpty);
    if (!answers) continue;
    const all = entries.flatMap((entry) => entry.statements.map((statement) => ({ entry, statement })));
    const own = new Map<ParsedStatement, SourceAnswer>();
    for (const { entry, statement } of all) {
      const answer = answers.on(statementId(path, entry.file, statement.text), SOURCE) as
        SourceAnswer | undefined;
      const local = localOf(statement);
      // The same words, written again later, may have another source.
      if (!answer || !local.write || placeKey(local.write) !== answer.result.write) continue;
      own.set(statement, answer);
      changed.set(statement, withOpinion(local, answer));
    }
    const summarizedBy = summarizedIn(entries);
    for (const { entry, statement } of all) {
      const local = localOf(statement);
      const verdict = own.get(statement)?.result.verdict;
      if (!local.write || verdict === 'supported') continue;
      const restated = closestTo(
        statement,
        summarizedBy(entry, statement),
        (one) => changed.get(one) ?? localOf(one),
      );
      const answer = restated && changed.get(restated)?.opinion?.isApplied && own.get(restated);
      if (!answer) continue;
      const isOpen = verdict !== undefined || !isSupported(local) || local.evidence[0]?.strength === 'likely';
      if (answer.result.verdict === 'supported' ? isOpen : !verdict)
        changed.set(statement, withOpinion(local, answer));
    }
  }
  return changed.size === 0 ? localOf : (statement) => changed.get(statement) ?? localOf(statement);
}

function closestTo(
  summary: ParsedStatement,
  body: readonly ParsedStatement[],
  provenanceOf: ProvenanceOf,
): ParsedStatement | undefined {
  if (!body.some((one) => provenanceOf(one).opinion)) return undefined;
  const closenessOf = (one: ParsedStatement): number =>
    restatement(
      wordingOf(summary.text),
      wordingOf(one.text),
      termsOf(provenanceOf(one).evidence[0]?.excerpt ?? ''),
    );
  return body
    .map((statement) => ({ statement, closeness: closenessOf(statement) }))
    .filter(({ closeness }) => closeness > 0)
    .sort((a, b) => b.closeness - a.closeness)[0]?.statement;
}

/** One statement's provenance after an answer. The answer is shown even where it cannot change the source. */
export function withOpinion(local: Provenance, { model, time, result }: SourceAnswer): Provenance {
  const { verdict, part } = result;
  const support = result.support && traceOf(result.support);
  const decided = decide(local, result, support);
  const isApplied = decided !== undefined;
  return {
    ...(decided ?? local),
    opinion: { model, time, verdict, part, quoted: support?.evidence[0], isApplied, local },
  };
}

/** In order of precedence. Undefined leaves the local verdict as it is. */
function decide(
  local: Provenance,
  result: SourceResult,
  support: Provenance | undefined,
): Provenance | undefined {
  const best = local.evidence[0] ?? local.possibleSource;
  // The model cannot overrule a passage that it never saw.
  if (result.verdict === 'unsure' || (best && !result.shown.includes(placeKey(best.at)))) return undefined;

  const chosen = support?.evidence[0];
  if (chosen) {
    const others = (isSupported(local) ? local.evidence : []).filter(
      ({ at, strength }) => strength !== 'likely' && placeKey(at) !== placeKey(chosen.at),
    );
    const isInherited = chosen.at.session !== local.write?.session;
    return {
      ...local,
      source: chosen.source,
      doubt: undefined,
      inventedClauses: [],
      possibleSource: undefined,
      evidence: [chosen, ...others],
      adopted: support.adopted,
      lineage: isInherited ? local.lineage : [],
      origins: undefined,
    };
  }

  if (local.source === 'assistant')
    return result.isComplete && !result.hasGap ? { ...local, possibleSource: undefined } : local;
  if (!result.isComplete || (local.doubt && !DOUBTS_OF_WORDING.includes(local.doubt))) return undefined;
  return { ...local, ...(result.hasGap ? doubted('gap') : UNSUPPORTED), lineage: local.lineage };
}
