// How the editor shows what a revert, a restore or an undo did, or would do.
import * as vscode from 'vscode';
import type { Sides } from '../../audit/changes/file-versions';
import type { ChangedLine, ChangedLines } from '../../edits/changed-lines';
import type { Conflict } from '../../edits/conflicts';
import type { ConflictSide } from '../../edits/merge';
import { isIndexFile, type Layout } from '../../memory/layout';
import { label } from '../plain-text';

/** A notification has room for about this much of each side. Its button shows the rest. */
const MAX_QUOTED = 2;
const MAX_QUOTED_LENGTH = 100;
const FRONTMATTER = /^(?:---$|\s*(?:name|description|type|metadata):)/;

type Layouts = Readonly<Record<string, Layout>>;

export function describeChangedLines(
  { removedLines, restoredLines }: ChangedLines,
  layouts: Layouts = {},
): string[] {
  return [
    ...(removedLines.length > 0 ? [vscode.l10n.t('Removed: {0}', quoted(removedLines, layouts))] : []),
    ...(restoredLines.length > 0 ? [vscode.l10n.t('Restored: {0}', quoted(restoredLines, layouts))] : []),
  ];
}

/** Quotes a few lines. A note's body says more than its index line or frontmatter, so it comes first. */
function quoted(lines: readonly ChangedLine[], layouts: Layouts): string {
  const rank = ({ store, file, text }: ChangedLine): number => {
    const layout = layouts[store];
    const isStamp = layout?.stamps.some(({ field }) =>
      text.trimStart().toLowerCase().startsWith(`${field}:`),
    );
    return FRONTMATTER.test(text) || isStamp ? 2 : Number(layout !== undefined && isIndexFile(file, layout));
  };
  const first = lines
    .toSorted((a, b) => rank(a) - rank(b))
    .slice(0, MAX_QUOTED)
    .map(({ text }) => `“${label(text, MAX_QUOTED_LENGTH)}”`)
    .join(', ');
  return lines.length > MAX_QUOTED
    ? vscode.l10n.t('{0} and {1} more', first, lines.length - MAX_QUOTED)
    : first;
}

/** The lines of every file, for one diff. */
export function sidesOfChangedLines({ removedLines, restoredLines }: ChangedLines): Sides {
  const files = [...new Set([...removedLines, ...restoredLines].map(({ file }) => file))];
  const side = (lines: readonly ChangedLine[]): string =>
    files
      .map((file) =>
        section(
          file,
          lines.flatMap((line) => (line.file === file ? line.text : [])),
        ),
      )
      .join('\n');
  return { before: side(removedLines), after: side(restoredLines) };
}

export function sidesOfConflicts(conflicts: readonly Conflict[]): Sides {
  const side = (key: ConflictSide): string =>
    conflicts.map((conflict) => section(conflict.file, conflict[key])).join('\n');
  return { before: side('earlier'), after: side('current') };
}

function section(file: string, lines: readonly string[]): string {
  return [`── ${label(file)} ──`, ...lines, ''].join('\n');
}
