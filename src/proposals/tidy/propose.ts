import { t } from '@vscode/l10n';
import type { Finding, Store } from '../../audit/report';
import { isOneSentence } from '../../language/comparison/assertions';
import { msg } from '../../language/translatable';
import { statementTarget } from '../targets';
import { hasOwnContext } from './context';
import { fitFixes } from './fit-fixes';
import {
  asQuestion,
  fixOf,
  nameOf,
  locationOf,
  type Fix,
  type Note,
  type Proposal,
  type Question,
} from './fix';
import { deadLinksHaveOwnWords } from './losses';
import { duplicateAndConflictFixes } from './duplicates-and-conflicts';
import { mergeQuestions } from './merging';
import { outdatedFix } from './outdated-fixes';
import { secretFixes } from './secret-cuts';
import { hasDependentText, isFlagged, isFromUser, mayBeFromUser, removalOf } from './priority';
import { StoreView } from './store-view';

/** The text before a file name that is only cited. The statement is still true without that file. */
const ASIDE = /\([^()]*$|\b(?:see|cf\.?|per|from)\b[^,;]*$/i;

/** The fixes for a report's findings on health, the most urgent first. It changes nothing. */
export function proposeTidy(stores: readonly Store[]): Proposal {
  const all = stores.flatMap((store) => {
    const view = new StoreView(store);
    const open = (rule: Fix['rule']): [Note, Finding][] =>
      view.found(rule).filter(([note]) => !view.isLocked(note));
    const paired = new Set(view.pairs('conflict').flat());
    return [
      ...secretFixes(view),
      ...fitFixes(view),
      ...duplicateAndConflictFixes(view),
      ...mergeQuestions(view),
      ...(['superseded', 'conflict', 'stale'] as const).flatMap((rule) =>
        open(rule).flatMap(([note, finding]) => {
          // The question about the pair already offers to delete it.
          if (rule === 'superseded' && paired.has(note)) return [];
          if (finding.proof) return outdatedFix(view, note, finding, rule);
          return rule === 'stale' ? staleFix(view, note, finding) : [];
        }),
      ),
      ...open('dead-link').map((found) => deadLinkFix(view, ...found)),
      ...open('unindexed').map((found) => unindexedFix(view, ...found)),
    ];
  });
  return {
    fixes: all.filter((one) => 'step' in one),
    questions: all.filter((one) => 'choices' in one),
  };
}

function about(
  view: StoreView,
  note: Note,
  { message }: Finding,
): Omit<Fix, 'id' | 'rule' | 'title' | 'step'> {
  const location = locationOf(note);
  return { store: view.store, ...location, reason: message, text: note.statement.text, settles: [location] };
}

function staleFix(view: StoreView, note: Note, finding: Finding): Fix | Question {
  const { target, explanations } = removalOf(view, note);
  const fix = fixOf({
    ...about(view, note, finding),
    rule: 'stale',
    title: msg('Delete {0}', nameOf(note)),
    step: { kind: 'delete', targets: [target] },
  });
  if ([note.statement, ...explanations].some(mayBeFromUser))
    return asQuestion(fix, t('But the words may be yours.'));
  const { text } = note.statement;
  const isAside = ASIDE.test(text.slice(0, text.indexOf(finding.about ?? '')));
  const saysMore = isAside || explanations.length > 0 || !isOneSentence(text) || hasDependentText(note, view);
  if (saysMore) return asQuestion(fix, t('But the statement says more than that.'));
  return hasOwnContext(note, [note], view)
    ? asQuestion(fix, t('But the text above it may change its meaning.'))
    : fix;
}

function deadLinkFix(view: StoreView, note: Note, finding: Finding): Fix {
  const { entry, statement } = note;
  const link = finding.about ?? '';
  // With its file gone, the line is all that is left of a rule or a fact.
  const isRule = isFromUser(statement) || (statement.halting && !isFlagged(statement));
  const keepsWords = entry.kind !== 'index' || isRule || deadLinksHaveOwnWords(note);
  return fixOf({
    ...about(view, note, finding),
    rule: 'dead-link',
    title: keepsWords
      ? msg('Remove the link to {0} and keep the text', link)
      : msg('Remove {0} from the index', link),
    step: {
      kind: keepsWords ? 'unlink' : 'unlist',
      target: statementTarget(view.store, entry, statement),
      link,
    },
  });
}

function unindexedFix(view: StoreView, note: Note, finding: Finding): Fix | Question {
  const { file, hash, statements } = note.entry;
  const fix = fixOf({
    ...about(view, note, finding),
    rule: 'unindexed',
    title: msg('Add {0} to the index', file),
    step: { kind: 'list', hash },
  });
  return statements.some(isFlagged)
    ? asQuestion(fix, t('But it has a warning, and an index line would show it to every session.'))
    : fix;
}
