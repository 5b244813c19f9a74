// Which of two statements stays, where they say the same or the opposite.
import { t } from '@vscode/l10n';
import { isOneSentence } from '../../language/comparison/assertions';
import { msg } from '../../language/translatable';
import { quoted } from '../../rules/wording';
import { shareContext } from './context';
import { asQuestion, fixOf, nameOf, locationOf, type Fix, type Note, type Question } from './fix';
import { copyHasOwnWords } from './losses';
import {
  byPriority,
  hasDependentText,
  isFlagged,
  isFromUser,
  mayBeFromUser,
  removalOf,
  timeOf,
} from './priority';
import type { StoreView } from './store-view';

/** The fixes for duplicates and conflicts. In a conflict, a statement and its copies stay or are deleted together. */
export function duplicateAndConflictFixes(view: StoreView): (Fix | Question)[] {
  const groups = new Map<Note, Note[]>();
  for (const [note, first] of view.pairs('duplicate')) {
    const group = groups.get(first) ?? [first];
    group.push(note);
    groups.set(first, group).set(note, group);
  }
  const copies = [...new Set(groups.values())].flatMap((group) => {
    const [best, ...rest] = group.sort(byPriority);
    const isOneContext = shareContext(group, view);
    return best ? rest.flatMap((copy) => copyFix(copy, best, isOneContext, view)) : [];
  });
  const settled = new Map<Note, Set<Note>>();
  const conflicts = view.pairs('conflict').flatMap((pair) => {
    const [ahead = [], behind = []] = pair
      .map((note) => groups.get(note) ?? [note])
      .sort(([a], [b]) => (a && b ? byPriority(a, b) : 0));
    const [[winner], [loser]] = [ahead, behind];
    if (!winner || !loser || winner === loser || settled.get(loser)?.has(winner)) return [];
    settled.set(loser, (settled.get(loser) ?? new Set<Note>()).add(winner));
    return conflictFix({ best: winner, all: ahead }, { best: loser, all: behind }, view);
  });
  return [...conflicts, ...copies];
}

function copyFix(copy: Note, best: Note, isOneContext: boolean, view: StoreView): (Fix | Question)[] {
  if (view.isLocked(copy)) return [];
  const { store } = view;
  const { target } = removalOf(view, copy);
  // Its entry still says it, so the description and the index line still hold.
  const isRepeat = copy.entry === best.entry && 'statement' in target;
  const fix = fixOf({
    store,
    ...locationOf(copy),
    rule: 'duplicate',
    title: msg('Delete the copy at {0}', nameOf(copy)),
    reason: t('{0} says the same, and {1}.', nameOf(best), whyPreferred(best, copy) ?? t('stays')),
    text: copy.statement.text,
    settles: [copy, best].map(locationOf),
    step: isRepeat ? { kind: 'drop-line', target } : { kind: 'delete', targets: [target] },
  });
  if (copyHasOwnWords(copy, best, view))
    return [asQuestion(fix, t('But deleting this one would lose words that the other does not have.'))];
  if (!isOneContext) return [asQuestion(fix, t('But the text above them may give them different meanings.'))];
  if (hasDependentText(copy, view)) return [asQuestion(fix, t('But other text depends on this one.'))];
  if (view.isCut(best) && !view.isCut(copy)) return [asQuestion(fix, t('But only this one is loaded.'))];
  return [fix];
}

interface Side {
  readonly best: Note;
  /** `best` and its copies. */
  readonly all: readonly Note[];
}

function conflictFix(ahead: Side, behind: Side, view: StoreView): Fix | Question {
  const { store } = view;
  const dropping = ({ best: going, all }: Side, { best: staying }: Side, because: string): Fix =>
    fixOf({
      store,
      ...locationOf(going),
      rule: 'conflict',
      title: msg('Keep {0} and delete {1}', nameOf(staying), all.map(nameOf).join(', ')),
      reason: t('{0} says {1}', nameOf(staying), quoted(staying.statement.text)) + because,
      text: going.statement.text,
      keeps: staying.statement.text,
      settles: [...ahead.all, ...behind.all].map(locationOf),
      step: { kind: 'delete', targets: all.map((note) => removalOf(view, note).target) },
    });
  const doubt = reasonToAsk(ahead.best, behind, view);
  if (doubt === undefined)
    return dropping(behind, ahead, ` ${t('It {0}.', whyPreferred(ahead.best, behind.best) ?? t('stays'))}`);
  const isFree = ({ all }: Side): boolean => !all.some((note) => view.isLocked(note));
  return {
    store,
    ...locationOf(behind.best),
    rule: 'conflict',
    reason: t('{0} and {1} contradict each other. {2}', nameOf(behind.best), nameOf(ahead.best), doubt),
    choices: [
      ...(isFree(behind) ? [dropping(behind, ahead, '')] : []),
      ...(isFree(ahead) ? [dropping(ahead, behind, '')] : []),
    ],
  };
}

/** Why a conflict is asked and not settled; undefined if provenance settles it. */
function reasonToAsk(winner: Note, { best: loser, all }: Side, view: StoreView): string | undefined {
  if (all.some((note) => view.isLocked(note))) return t('Tidy does not change a locked entry.');
  if (isFromUser(loser.statement)) return t('Both are yours.');
  const isUnknown = ({ entry, statement }: Note): boolean =>
    !entry.locked && !isFromUser(statement) && mayBeFromUser(statement);
  if ([winner, ...all].some(isUnknown))
    return t('The source of at least one is unknown, so it may be yours.');
  if (!shareContext([winner, ...all], view))
    return t('The text above them may give them different meanings.');
  if (isFlagged(winner.statement)) return t('Both have warnings.');
  if (whyPreferred(winner, loser) === undefined) return t('They were written at the same time.');
  const takesMore = (note: Note): boolean =>
    !isOneSentence(note.statement.text) ||
    hasDependentText(note, view) ||
    removalOf(view, note).explanations.some(mayBeFromUser);
  return all.some(takesMore) ? t('More than the contradiction would be deleted.') : undefined;
}

function whyPreferred(a: Note, b: Note): string | undefined {
  if (a.entry.locked) return t('is locked');
  if (isFromUser(a.statement) && !isFromUser(b.statement)) return t('is from you');
  if (isFlagged(b.statement) && !isFlagged(a.statement)) return t('has no warning');
  if (mayBeFromUser(a.statement) && !mayBeFromUser(b.statement)) return t('may be from you');
  return a.statement.written && timeOf(a) > timeOf(b) ? t('is newer') : undefined;
}
