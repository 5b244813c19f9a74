// The output that revert, restore and undo share.
import { applyPlan } from '../edits/apply';
import { changedLinesOf, type ChangedLine, type ChangedLines } from '../edits/changed-lines';
import { describeConflicts, type Conflict } from '../edits/conflicts';
import type { ConflictSide } from '../edits/merge';
import { describeRestoration } from '../edits/outcome';
import type { Plan } from '../edits/plan';
import { Refusal } from '../history/refusal';
import { groupBy } from '../language/groups';
import type { CommandOutput, Options } from './command';
import { firstOf } from './report-lines';
import { indented, paint, paragraphs, plain } from './text';

/** The limit for each file: more than a note has, yet few enough not to flood the terminal. */
const MAX_LINES = 200;
const MAX_LINE_LENGTH = 1000;

export const CONFLICT_SWITCHES = {
  'keep-edits': 'in a conflict, keep the lines as they were edited later',
  'discard-edits': 'in a conflict, bring back the earlier lines',
};

export function chosenSide({ switches }: Options): ConflictSide | undefined {
  const [keeps, discards] = [switches.has('keepEdits'), switches.has('discardEdits')];
  if (keeps && discards) throw new Refusal('Pass --keep-edits or --discard-edits, not both.');
  return keeps ? 'current' : discards ? 'earlier' : undefined;
}

/** Applies a plan that reverts or restores, and tells what it did. */
export async function applyRestoration(plan: Plan, stateDir: string): Promise<CommandOutput> {
  if (plan.conflicts?.length) return conflictOutput(plan.conflicts);
  const { id } = await applyPlan(plan, stateDir);
  const files = plan.files.map(({ store, file, text }) => ({ store, file, removed: text === null }));
  const changed = changedLinesOf(plan.files);
  return {
    json: { version: 1, id, label: plan.label, indexLines: plan.indexLines, files, ...changed },
    lines: [
      ...describeRestoration(plan).map(plain),
      ...changedLines(changed),
      paint('dim', 'To reverse this, run: memblame undo'),
    ],
  };
}

export function changedLines({ removedLines, restoredLines }: ChangedLines): string[] {
  const listed = (
    heading: string,
    all: readonly ChangedLine[],
    style: 'red' | 'green',
    sign: string,
  ): string[] => {
    const lines = [...groupBy(all, ({ file }) => file)].flatMap(([file, inFile]) =>
      firstOf(inFile, MAX_LINES, ({ line, text }) => [
        `${paint(style, `${sign} ${file}:${line}`)}  ${plain(shortened(text))}`,
      ]),
    );
    return lines.length > 0 ? [heading, ...indented(lines)] : [];
  };
  return [
    ...listed('Removed:', removedLines, 'red', '-'),
    ...listed('Restored:', restoredLines, 'green', '+'),
  ];
}

export function conflictOutput(conflicts: readonly Conflict[]): CommandOutput {
  const side = (heading: string, lines: readonly string[]): string[] => [
    paint('dim', heading),
    ...indented(
      lines.length > 0
        ? firstOf(lines, MAX_LINES, (line) => [plain(shortened(line))])
        : [paint('dim', '(nothing)')],
    ),
  ];
  return {
    json: { version: 1, conflicts },
    hasFailed: true,
    lines: paragraphs([
      [plain(describeConflicts(conflicts))],
      ...conflicts.map(({ file, earlier, current }) => [
        paint('yellow', `Conflict in ${file}`),
        ...indented([...side('Earlier:', earlier), ...side('As edited later:', current)]),
      ]),
      [
        'Run it again with --keep-edits to keep the edited lines, or with --discard-edits to bring back the earlier ones.',
      ],
    ]),
  };
}

function shortened(text: string): string {
  return text.length > MAX_LINE_LENGTH ? `${text.slice(0, MAX_LINE_LENGTH).replace(/\p{Cs}$/u, '')}…` : text;
}
