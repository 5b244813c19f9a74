import { t } from '@vscode/l10n';
import { addTo } from '../language/groups';
import { gistOf } from '../language/comparison/likeness';
import { tellsOfThePast } from '../language/mentions';
import { isReason, pointsOf } from '../language/comparison/points';
import { reversal, revokes } from '../language/comparison/reversals';
import { isSpecific } from '../language/terms';
import { dayOf, type DatedNote, type OutdatedRule, type ChangeOfMind } from './outdated-rule';
import { quoted } from './wording';

/** How many of the latest changes of mind with a term are compared. The limit keeps a long history fast. */
const MAX_CANDIDATES = 8;
const DECIDES = /\b(?:we|now)\b/i;

/** After a statement was saved, the user changed it for good, and has not said it again since. */
export const superseded: OutdatedRule = {
  id: 'superseded',
  check: ({ notes, changesOfMind }) => {
    const byTerm = new Map<string, ChangeOfMind[]>();
    for (const change of changesOfMind)
      for (const term of gistOf(`${change.lead}\n${change.text}`).terms)
        if (isSpecific(term)) addTo(byTerm, term, change);
    return (changesOfMind.length > 0 ? notes : []).flatMap((note) => {
      if (note.isFromElsewhere) return [];
      const { text } = note.statement;
      const related = [...gistOf(text).terms].flatMap(
        (term) => byTerm.get(term)?.slice(-MAX_CANDIDATES) ?? [],
      );
      const later = [...new Set(related)]
        .filter(({ time }) => time > note.savedAt)
        .sort((a, b) => a.time - b.time);
      const last = isReason(text) ? undefined : later.findLast((change) => stanceOf(change, note));
      if (!last || stanceOf(last, note) !== 'reverses') return [];
      const { place, time } = last;
      const words =
        revokes(last.text, '', text) || !revokes(last.text, last.lead, text)
          ? last.text
          : `${last.lead} ${last.text}`;
      const message = t(
        'You later said {0} ({1}, {2}).',
        quoted(words),
        `${place.session}:${place.line}`,
        dayOf(time),
      );
      return { note, message, proof: { kind: 'message', ...place, text: words } };
    });
  },
};

function stanceOf({ text, lead }: ChangeOfMind, { statement }: DatedNote): ReturnType<typeof reversal> {
  // An index line's title and file name are not part of what it says.
  const said = statement.text.replace(/^\[[^\]]*\]\([^()]*\)\W*/, '');
  const stances = pointsOf(said).map((point) => {
    if (revokes(text, lead, point.text)) return point.force().isRule ? 'reverses' : undefined;
    const stance = reversal(text, point.text);
    if (!stance || point.force().isRule) return stance;
    // "The export no longer works" reports a fault, and decides nothing.
    return DECIDES.test(text) && !tellsOfThePast(point.text) ? stance : undefined;
  });
  return stances.includes('repeats') ? 'repeats' : stances.find(Boolean);
}
