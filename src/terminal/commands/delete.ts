import { join } from 'node:path';
import { layoutAt } from '../../agents/registry';
import type { Descendant } from '../../audit/follow/spread';
import type { Report } from '../../audit/report';
import { applyPlan } from '../../edits/apply';
import { describeLocked, describeOutcome, movedBy, placeIn } from '../../edits/outcome';
import type { Removed, StoredFile } from '../../edits/plan';
import { Refusal } from '../../history/refusal';
import { plural } from '../../language/plural';
import { masked } from '../../language/secrets';
import { inEnglish } from '../../language/translatable';
import { linesOf } from '../../memory/document';
import { isIndexFile } from '../../memory/layout';
import { planDeletion } from '../../proposals/deletion';
import { descendantsOf, descendantTarget, splitByLocks } from '../../proposals/descendants';
import { entryTarget, statementTarget, type Target } from '../../proposals/targets';
import { textAt } from '../../transcripts/disk';
import type { Command } from '../command';
import { findFile, noStatementAt, splitLine } from '../file-argument';
import { descendantLines, firstOf } from '../report-lines';
import { indented, paint, plain } from '../text';
import { auditWorkspace, storeFolders } from '../workspace';

/** Enough lines to notice a true sentence that was deleted with a false one, without scrolling the outcome away. */
const MAX_REMOVED = 10;
const MAX_REMOVED_LENGTH = 300;

export const deleteCommand: Command = {
  usage: 'delete <file[:line]>',
  summary: 'delete an entry and its index line, or one statement',
  switches: {
    descendants: 'also delete the statements that grew from it, in the same step',
    everywhere: 'also delete the copies that it would leave, such as a global one, in the same step',
  },
  async run(options, argument) {
    const { name, line } = splitLine(argument);
    const file = findFile(name, await storeFolders(options));
    const audit = await auditWorkspace(options);
    const { report } = audit;
    const target = targetAt(file, line, report);
    const descendants = await descendantsOf([target], audit);
    const { free, locked } = splitByLocks(descendants, report.stores);
    const isAll = options.switches.has('descendants');
    const [going, spared] = isAll ? [free, locked] : [[], descendants];
    const targets = [target, ...going.map(descendantTarget)];
    const here = planDeletion(targets, report.stores);
    const copies = options.switches.has('everywhere') ? (here.elsewhere ?? []) : [];
    const plan =
      copies.length > 0 ? planDeletion([...targets, ...copies.map(descendantTarget)], report.stores) : here;
    const staying = spared.map((one) => movedBy(plan, one));
    const { id } = await applyPlan(plan, options.stateDir);
    const { label, entries, statements, indexLines, unlisted, leftovers, removed } = plan;
    const [headline = '', ...remarks] = describeOutcome(plan).map(plain);
    const files = plan.files.map(({ store, file, text }) => ({ store, file, removed: text === null }));
    return {
      json: {
        version: 1,
        id,
        label,
        entries,
        statements,
        indexLines,
        files,
        unlisted,
        leftovers,
        removed,
        descendants: staying,
        growsBack: [...new Set(plan.growsBack?.map(inEnglish))],
      },
      lines: [
        headline,
        ...indented(firstOf(removed, MAX_REMOVED, removedLines)),
        ...remarks,
        ...(leftovers.length > 0 ? ['Still in memory:'] : []),
        ...indented(leftovers.map((left) => paint('yellow', `${placeIn(plan, left)}  ${left.text}`))),
        ...(plan.elsewhere?.length
          ? ['To delete the copies in the same step, undo this and run it again with --everywhere.']
          : []),
        ...(isAll ? describeLocked(staying).map(plain) : offerLines(staying)),
        paint('dim', 'To reverse this, run: memblame undo'),
      ],
    };
  },
};

function removedLines({ file, line, text: whole }: Removed): string[] {
  const text = masked(whole);
  const shown =
    text.length > MAX_REMOVED_LENGTH ? `${text.slice(0, MAX_REMOVED_LENGTH).replace(/\p{Cs}$/u, '')}…` : text;
  return [`${paint('red', `- ${file}:${line}`)}  ${plain(shown)}`];
}

function offerLines(grown: readonly Descendant[]): string[] {
  if (grown.length === 0) return [];
  return [
    `${plural(grown.length, 'statement')} grew from it:`,
    ...descendantLines(grown),
    'To delete it all in one step, undo this and run it again with --descendants.',
  ];
}

function targetAt({ store, file }: StoredFile, line: number | undefined, { stores }: Report): Target {
  const entries = (stores.find(({ path }) => path === store)?.entries ?? []).filter(
    (entry) => entry.file === file,
  );
  if (line === undefined) {
    if (entries[0]?.kind === 'topic') return entryTarget(store, entries[0]);
    throw new Refusal(
      `${file} ${isIndexFile(file, layoutAt(store)) ? 'is the index' : 'holds many notes'}, and is not deleted as a whole. Name a line or a heading: ${file}:LINE`,
    );
  }
  for (const entry of entries) {
    const statement = entry.statements.find((found) => found.line <= line && line <= found.endLine);
    if (statement) return statementTarget(store, entry, statement);
  }
  const section = entries.find((entry) => entry.kind === 'section' && entry.line === line);
  const heading = linesOf(textAt(join(store, file)) ?? '')[line - 1] ?? '';
  if (section && /^\s*#/.test(heading)) return entryTarget(store, section);
  throw noStatementAt(file, line);
}
