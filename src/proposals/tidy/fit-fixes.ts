import { t } from '@vscode/l10n';
import { msg } from '../../language/translatable';
import { loadOf } from '../../memory/index-load';
import type { IndexLimits } from '../../memory/layout';
import { parseMemory, statementKey } from '../../memory/statements';
import { nearlyFullNotice } from '../../rules/not-loaded';
import { fitted, PROTECTED, PRIORITY_STEP } from './fitting';
import { asQuestion, fixOf, type Fix, type IndexWeights, type Note, type Question } from './fix';
import { isFlagged, isFromUser, mayBeFromUser, timeOf } from './priority';
import type { StoreView } from './store-view';

/** The fix for an index that is too long. It deletes no word, so it may leave the rest to the user. */
export function fitFixes(view: StoreView): (Fix | Question)[] {
  const { store, layout, audited } = view;
  const limits = layout.index?.limits;
  if (!limits) return [];
  const finding = audited.findings.find(({ rule }) => rule === 'not-loaded');
  if (!finding) return nearlyFull(view);
  const { file, line, message } = finding;
  const found = { store, file, line, rule: 'not-loaded' } as const;
  const weights = weightsOf(view, file);
  const before = view.fileText(file);
  const after = fitted(Buffer.from(before), weights, layout).toString();
  if (after === before)
    return [
      {
        ...found,
        reason: `${message} ${t('Delete or shorten the lines that you no longer need.')}`,
        choices: [],
      },
    ];

  const loaded = loadedIn(after, limits);
  const [first, second] = [before, after].map((text) => text.split(/\s+/).join());
  const fix = fixOf({
    ...found,
    title:
      first === second
        ? msg('Close up the blank lines of {0}', file)
        : msg('Move what matters most within the load limit of {0}', file),
    reason: `${message} ${outcomeOf(after, loaded.size, limits)}`,
    text: '',
    settles: [{ file, line }],
    step: { kind: 'fit', weights },
  });
  const letsIn = (note: Note): boolean =>
    view.isCut(note) && isFlagged(note.statement) && loaded.has(statementKey(note.statement.text));
  return [
    view.notes.some(letsIn) ? asQuestion(fix, t('But that would load a statement that has a warning.')) : fix,
  ];
}

function nearlyFull({ store, audited: { index } }: StoreView): Question[] {
  const notice = nearlyFullNotice(index);
  if (!index || notice === undefined) return [];
  const reason = `${notice} ${t('Delete or shorten the lines that you no longer need.')}`;
  return [{ store, file: index.file, line: 1, rule: 'not-loaded', reason, choices: [] }];
}

function loadedIn(text: string, limits: IndexLimits): Set<string> {
  const cutAt = loadOf(text, limits).cutAt ?? Infinity;
  const { statements } = parseMemory(text);
  return new Set(statements.flatMap(({ endLine, text: own }) => (endLine < cutAt ? statementKey(own) : [])));
}

function outcomeOf(text: string, loaded: number, limits: IndexLimits): string {
  if (loadOf(text, limits).cutAt === null) return t('With this, all of it is loaded.');
  const left = new Set(parseMemory(text).statements.map((one) => statementKey(one.text))).size - loaded;
  return left === 1
    ? t('Your own words go first, then the newest lines, and {0} statement will still be left out.', left)
    : t('Your own words go first, then the newest lines, and {0} statements will still be left out.', left);
}

function weightsOf(view: StoreView, index: string): IndexWeights {
  const worth = new Map<string, number>();
  const flagged = new Set<string>();
  for (const note of view.notes) {
    const { entry, statement } = note;
    const isOwn = entry.file === index;
    const key = isOwn ? statementKey(statement.text) : entry.file;
    const mayBeRule = mayBeFromUser(statement) && statement.halting;
    const priority =
      entry.locked || isFromUser(statement)
        ? PROTECTED + PRIORITY_STEP
        : mayBeRule
          ? PROTECTED
          : PRIORITY_STEP;
    // The index's own date says nothing about one of its lines.
    const time = isOwn && !statement.written ? 0 : timeOf(note);
    worth.set(key, Math.max(worth.get(key) ?? 0, priority + time));
    if (isFlagged(statement)) flagged.add(key);
  }
  for (const key of flagged) if ((worth.get(key) ?? 0) < PROTECTED) worth.set(key, 0);
  const locked = view.audited.entries.filter((entry) => entry.locked && entry.file === index);
  return { worth: [...worth], locked: locked.map(({ title }) => title) };
}
