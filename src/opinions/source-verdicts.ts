// Applies kept answers to what the local judge found. It reads nothing, so it also works once a transcript is gone.
import { traceOf } from '../history/kept-facts';
import { statementId } from '../history/statement-id';
import { languageOf } from '../language/detect';
import { coverage, termsOf } from '../language/terms';
import { withLeadIn, type ParsedStatement } from '../memory/statements';
import { restatement, wordingOf } from '../provenance/copies';
import type { ParsedStore } from '../provenance/current-statements';
import { isFirm } from '../provenance/resolve';
import type { EvidenceCandidate } from '../provenance/search-result';
import { doubted, isAccused, isSupported, UNSUPPORTED, type Doubt } from '../provenance/trace';
import type { Provenance, ProvenanceOf } from '../rules/provenance';
import type { KeptAnswer, KeptAnswers } from './kept-answers';
import { isOrder, placeKey, SOURCE, summarizedIn, type SourceResult } from './source-kind';

type SourceAnswer = KeptAnswer<SourceResult>;

/** The doubts that come from comparing words. The others are about a record that the model has not seen either. */
const DOUBTS_OF_WORDING: readonly Doubt[] = ['language', 'unmatched-order'];
/** Evidence with this share of a part's terms does not lack that part. */
const MOST = 0.5;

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
      changed.set(statement, withOpinion(statement, local, answer));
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
      const ofRestated = restated && changed.get(restated);
      const answer = restated && ofRestated?.opinion?.isApplied && own.get(restated);
      if (!answer) continue;
      const lacksFirmSource = verdict !== undefined || !isFirm(local);
      const passage =
        ofRestated.possibleSource ?? (isSupported(ofRestated) ? ofRestated.evidence[0] : undefined);
      if (answer.result.verdict === 'supported' ? lacksFirmSource : !verdict && !passage)
        changed.set(statement, withOpinion(statement, local, answer));
      // What spares a statement a warning spares its summary too.
      const judged = changed.get(statement);
      if (judged && isAccused(judged) && ofRestated.inventedClauses.length === 0)
        changed.set(statement, { ...judged, possibleSource: passage });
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
function withOpinion(
  statement: ParsedStatement,
  local: Provenance,
  { model, time, result }: SourceAnswer,
): Provenance {
  const { verdict, part } = result;
  const support = result.support && traceOf(result.support);
  const decided = decide(withLeadIn(statement), local, result, support);
  const isApplied = decided !== undefined;
  return {
    ...(decided ?? local),
    opinion: { model, time, verdict, part, quoted: support?.evidence[0], isApplied, local },
  };
}

/** In order of precedence. Undefined leaves the local verdict as it is. */
function decide(
  text: string,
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

  // "None" cannot be checked, so alone it raises no warning on an order that the user typed or agreed to.
  const given = isOrder(text) ? firmWordsOfUser(local) : [];
  const isCertain = result.isComplete && !result.hasGap;
  // The model found support for another order in the statement, so only the named part may get a warning.
  if (result.part !== undefined && isOrder(text.replace(result.part, ' ')) && isCertain)
    return isSupported(local) ? withInventedPart(local, result.part, local.evidence) : local;
  if (local.source === 'assistant')
    return isCertain && given.length === 0 ? { ...local, possibleSource: undefined } : local;
  if (!result.isComplete || (local.doubt && !DOUBTS_OF_WORDING.includes(local.doubt))) return undefined;
  if (given.length > 0 && (result.part !== undefined || local.inventedClauses.length > 0))
    return result.hasGap ? local : withInventedPart(local, result.part ?? '', given);
  const verdict = result.hasGap ? doubted('gap') : { ...UNSUPPORTED, possibleSource: given[0] };
  return { ...local, ...verdict, lineage: local.lineage };
}

/** A quoted order counts however little of the statement it is, as when the rest translates it. */
function firmWordsOfUser({ source, evidence, search }: Provenance): EvidenceCandidate[] {
  const matched = evidence.filter(
    (one) => one.source === 'user' && (one.strength !== 'likely' || one.isAssent),
  );
  const quoted = (search?.quotes ?? []).flatMap(({ text, inReply, seen }) =>
    seen.user && !inReply && isOrder(text) ? seen.user : [],
  );
  return [...(source === 'user' ? matched : []), ...quoted];
}

/** The source stands. The part gets a warning if it is an order of its own that the user's words lack. */
function withInventedPart(local: Provenance, part: string, given: readonly EvidenceCandidate[]): Provenance {
  const terms = termsOf(part);
  const said = given.map(({ answers = '', excerpt }) => `${answers}\n${excerpt}`).join('\n');
  // A translation has none of the user's words.
  if ((languageOf(part) ?? 'en') !== (languageOf(said) ?? 'en')) return local;
  const isKnown = local.inventedClauses.some((clause) => clause.includes(part) || part.includes(clause));
  const isInvented = isOrder(part) && terms.size > 0 && coverage(terms, termsOf(said)) < MOST;
  return isInvented && !isKnown ? { ...local, inventedClauses: [...local.inventedClauses, part] } : local;
}
