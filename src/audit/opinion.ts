// A second opinion, as a report shows it.
import { t } from '@vscode/l10n';
import type { Opinion, Provenance } from '../rules/provenance';
import { lineOf, quoted, toolLabel } from '../rules/wording';
import type { Position } from '../transcripts/event';
import type { SecondOpinion } from './report';

export function secondOpinionOf(
  { opinion, write }: Provenance,
  liftedWarnings: number,
): SecondOpinion | null {
  if (!opinion) return null;
  const { model, time, verdict, isApplied, local } = opinion;
  const isOverruled = !isApplied && verdict !== 'unsure';
  const caveat = isOverruled && t('The source may be in a record that it was not shown, so nothing changed.');
  return {
    model,
    time,
    verdict,
    quote: opinion.quoted?.excerpt ?? null,
    unsupportedPart: opinion.part ?? null,
    applied: isApplied,
    localSource: local.source,
    ...(liftedWarnings > 0 && { liftedWarnings }),
    message: [sentenceOf(opinion, write), caveat].filter(Boolean).join(' '),
  };
}

function sentenceOf({ model, verdict, part, quoted: passage }: Opinion, write: Position | undefined): string {
  if (verdict === 'unsure') return t('Second opinion: {0} could not tell where this came from.', model);
  if (!passage) {
    return part
      ? t('Second opinion: {0} found no support for {1}.', model, quoted(part))
      : t('Second opinion: {0} found no support for this.', model);
  }
  const [where, words] = [lineOf(passage.at, write), `“${passage.excerpt}”`];
  if (passage.source !== 'user')
    return t('Second opinion: {0} points to {1} at {2}: {3}', model, toolLabel(passage), where, words);
  if (passage.answers)
    return t(
      'Second opinion: {0} points to your reply to {1} at {2}: {3}',
      model,
      quoted(passage.answers),
      where,
      words,
    );
  return passage.isAssent
    ? t('Second opinion: {0} points to what you approved at {1}: {2}', model, where, words)
    : t('Second opinion: {0} points to your words at {1}: {2}', model, where, words);
}
