// The fixes for a statement that a proof shows to be out of date.
import { t } from '@vscode/l10n';
import type { Finding } from '../../audit/report';
import { msg, type Translatable } from '../../language/translatable';
import type { HealthRuleId } from '../../rules/rule';
import { statementTarget } from '../targets';
import { fixOf, locationOf, nameOf, type Fix, type Note, type Question, type Step } from './fix';
import { isFromUser, removalOf } from './priority';
import { occurrencesIn } from './rewording';
import type { StoreView } from './store-view';

/** Only a rename is proposed unasked. With a value, the code may be what is wrong, and a deletion takes more than the proof covers. */
export function outdatedFix(
  view: StoreView,
  note: Note,
  finding: Finding,
  rule: HealthRuleId,
): Fix | Question {
  const { entry, statement } = note;
  const { text } = statement;
  const about = { store: view.store, ...locationOf(note), rule, reason: finding.message };
  const fix = (title: Translatable, step: Step): Fix =>
    fixOf({ ...about, title, text, settles: [locationOf(note)], step });
  const target = statementTarget(view.store, entry, statement);

  const replacements = (finding.replacements ?? []).filter(
    (one) => !one.from.includes('\n') && occurrencesIn(text, [one]).length > 0,
  );
  const [first] = replacements;
  const isRename = finding.proof?.kind === 'commit' && replacements.every(({ from }) => !/\s|=/.test(from));
  const replace =
    first &&
    fix(
      isRename
        ? msg('Follow the rename to {0}', replacements.map(({ to }) => to).join(', '))
        : msg(
            'Change {0} to {1}',
            replacements.map(({ from, to }) => ownWords(from, to)).join(', '),
            replacements.map(({ from, to }) => ownWords(to, from)).join(', '),
          ),
      {
        kind: 'replace',
        target,
        replacements,
      },
    );
  if (replace && isRename && first.from === finding.about && !isFromUser(statement) && !statement.halting)
    return replace;

  const reword =
    finding.wording &&
    fix(msg('Reword {0} as the model proposes', nameOf(note)), {
      kind: 'reword',
      target,
      text: finding.wording,
    });
  // Without its index line, an entry would never be read again.
  const isListing = entry.kind === 'index' && statement.links.length > 0;
  const remove =
    !isListing &&
    fix(msg('Delete {0}', nameOf(note)), { kind: 'delete', targets: [removalOf(view, note).target] });
  const choices = [replace, reword, remove].flatMap((choice) => choice || []);
  return {
    ...about,
    reason: choices.length > 0 ? about.reason : `${about.reason} ${t('Edit the line by hand.')}`,
    choices,
  };
}

/** The words of a text that the other lacks: `20`, for "the limit is 20" against "the limit is 50". */
function ownWords(text: string, other: string): string {
  const [own = [], others = []] = [text, other].map((one) => one.split(/[\s`*=("'~@]+/));
  return own.filter((word) => !others.includes(word)).join(' ');
}
