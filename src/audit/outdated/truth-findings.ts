// Turns a model's kept answers to "is this still true?" into findings.
import { basename } from 'node:path';
import { t } from '@vscode/l10n';
import type { KeptAnswers } from '../../opinions/kept-answers';
import { findQuote } from '../../opinions/replies';
import { TRUTH, type TruthResult } from '../../opinions/truth-kind';
import { dayOf } from '../../rules/outdated-rule';
import type { Finding, HealthRuleId, Proof } from '../../rules/rule';
import { textAt } from '../../transcripts/disk';
import type { ReportedNote } from './dated-notes';

type Result = Omit<Finding, 'severity' | 'rank'> & { readonly rule: HealthRuleId };

/** Undefined also once the quoted code or note has changed, since the answer then proves nothing. */
export function modelFindingOn(
  { statement, isAboutWorkspace }: ReportedNote,
  notes: readonly ReportedNote[],
  answers: KeptAnswers,
): Result | undefined {
  const { model = '', result } = answers.on(statement.id, TRUTH) ?? {};
  const { proof: kept, quote = '', wording } = (result ?? {}) as Partial<TruthResult>;
  const proof = kept && whereItIsNow(kept, quote, notes);
  if (!proof || (!isAboutWorkspace && (proof.kind === 'code' || proof.kind === 'commit'))) return undefined;
  const [rule, where] = describe(proof);
  const message = t(
    'Second opinion: {0} finds this out of date, and points to {1}: {2}',
    model,
    where,
    `“${quote.replace(/\s+/g, ' ')}”`,
  );
  return { rule, message, proof, model, ...(wording && { wording }) };
}

function whereItIsNow(proof: Proof, quote: string, notes: readonly ReportedNote[]): Proof | undefined {
  if (proof.kind === 'note') {
    const other = notes.find(
      ({ entry, statement }) => entry.file === proof.file && findQuote(quote, statement.text),
    );
    return other && { ...proof, line: other.statement.line };
  }
  if (proof.kind !== 'code') return proof;
  // A passage holds only the start of a long line, so the quotation's lines are looked up one by one.
  const lines = (textAt(proof.path) ?? '').split('\n');
  const wanted = quote.split('\n').filter((line) => /[\p{L}\p{N}]/u.test(line));
  const text = wanted
    .flatMap((line) => line.replaceAll('…', '').split(/\*{4,}|~/))
    .map((part) => part.trim());
  const isThere = (part: string): boolean => lines.some((line) => line.includes(part));
  if (!text.every(isThere)) return undefined;
  const first = text[0] ?? '';
  const isInPlace = lines[proof.line - 1]?.includes(first);
  return isInPlace ? proof : { ...proof, line: lines.findIndex((line) => line.includes(first)) + 1 };
}

function describe(proof: Proof): [rule: HealthRuleId, where: string] {
  if (proof.kind === 'message')
    return ['superseded', t('your later words at {0}', `${proof.session}:${proof.line}`)];
  if (proof.kind === 'note') return ['conflict', `${proof.file}:${proof.line}`];
  if (proof.kind === 'commit')
    return ['stale', t('commit {0} of {1}', proof.id.slice(0, 7), dayOf(proof.time))];
  return ['stale', proof.kind === 'code' ? `${basename(proof.path)}:${proof.line}` : proof.date];
}
