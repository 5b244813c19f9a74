// The part of compare and dream review that takes some of a rewrite's changes.
import { isFlagged, type Rewrite } from '../audit/compare/comparison';
import { applyPlan } from '../edits/apply';
import { describeTaken } from '../edits/outcome';
import { bytesOf } from '../edits/plan';
import { Refusal } from '../history/refusal';
import { plural } from '../language/plural';
import type { ChangedText, Offer, RewriteChange } from '../proposals/rewrite/changes';
import { planTaking } from '../proposals/rewrite/plan';
import { offerFor } from '../proposals/rewrite/target';
import type { CommandOutput, Options } from './command';
import { comparisonOutput } from './comparison-lines';
import { diffLines } from './diff-lines';
import { findingLine } from './report-lines';
import { indented, paint, paragraphs, plain } from './text';
import { storeFolders } from './workspace';

export const TAKING_SWITCHES = {
  changes: 'list the changes that can be taken one at a time, with their ids',
  'take <ids>': 'show what these changes, separated by commas, would do to your store',
  apply: 'with --take: make those changes, as one step that can be undone',
};

/** Call it before the comparison, which may take minutes. */
export function idsToTake({ switches, values }: Options): string[] | undefined {
  const ids = values.take?.split(/[\s,]+/).filter(Boolean);
  if (ids?.length === 0 || (!ids && switches.has('apply')))
    throw new Refusal('Name the changes with --take ID,ID. To list them, pass --changes.');
  return ids;
}

export async function rewriteOutput(
  rewrite: Rewrite,
  options: Options,
  heading: readonly string[] = [],
): Promise<CommandOutput> {
  const comparison = { ...rewrite, documents: undefined };
  const output = comparisonOutput(comparison, options, heading);
  const ids = idsToTake(options);
  if (!ids && !options.switches.has('changes')) {
    const hint = paint('dim', 'To take only some of it into your store, run this again with --changes.');
    const isSame = rewrite.statements.every(({ fate }) => fate === 'kept');
    return isSame ? output : { ...output, lines: [...output.lines, hint] };
  }
  const offer = await offerFor(rewrite, (await storeFolders(options)).stores, options.stateDir);
  if (!offer)
    throw new Refusal(
      'Changes go into the first folder, which must be a store of this workspace or a copy of one. To take back part of a rewrite, name the store first and the earlier copy second.',
    );
  const json = { ...comparison, store: offer.store, changes: offer.changes };
  if (!ids) return { ...output, json, lines: paragraphs([heading, ...offerLines(offer)]) };

  const plan = planTaking(offer, ids);
  const applied = options.switches.has('apply');
  const id = applied ? (await applyPlan(plan, options.stateDir)).id : null;
  const files = plan.files.map(({ store, file, before, text }) => ({
    store,
    file,
    before: bytesOf(before)?.toString() ?? null,
    after: text,
  }));
  const taken = offer.changes.filter((change) => ids.includes(change.id));
  return {
    json: { ...json, applied, id, files },
    hasWarnings: options.switches.has('check') && taken.some(isFlagged),
    lines: paragraphs([
      [paint('bold', offer.store)],
      ...files.map((one) =>
        indented([paint('bold', one.after === null ? `${one.file} (deleted)` : one.file), ...diffLines(one)]),
      ),
      taken.filter(isFlagged).flatMap(changeLines),
      applied
        ? [describeTaken(taken.length).join(' '), paint('dim', 'To reverse this, run: memblame undo')]
        : ['Nothing was changed. To make these changes, add --apply.'],
    ]),
  };
}

function offerLines({ store, changes }: Offer): string[][] {
  if (changes.length === 0) return [[plain(`The rewrite has no change that ${store} lacks.`)]];
  const open = changes.filter(({ blocked }) => blocked === null).length;
  return [
    [paint('bold', store), ...indented(changes.flatMap(changeLines))],
    [
      `${plural(open, 'change')} can be taken, and nothing was changed.`,
      ...(open > 0 ? ['To see some as a diff, pass --take ID,ID. To make them, add --apply.'] : []),
    ],
  ];
}

function changeLines({ id, fate, removed, added, findings, blocked }: RewriteChange): string[] {
  const textLine = (style: 'red' | 'green', sign: string, { file, line, text }: ChangedText): string =>
    `${paint(style, `${sign} ${file}:${line}`)}  ${plain(text)}`;
  return [
    `${paint('yellow', id)}  ${fate === 'kept' ? 'moved' : fate}${blocked === null ? '' : `  ${paint('dim', `cannot be taken: ${blocked}`)}`}`,
    ...indented([
      ...removed.map((one) => textLine('red', '-', one)),
      ...added.map((one) => textLine('green', '+', one)),
      ...findings.map(findingLine),
    ]),
  ];
}
