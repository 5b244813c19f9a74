import { masked } from '../language/secrets';
import { linesOf } from '../memory/document';
import { bytesOf, type FileChange, type StoredFile } from './plan';

/** A line of text, with its secrets masked. */
export interface ChangedLine extends StoredFile {
  /** The number that a removed line had, or that a restored line will have. */
  readonly line: number;
  readonly text: string;
}

/** What a revert, a restore or an undo removes and restores. A line that only moves is neither. */
export interface ChangedLines {
  readonly removedLines: readonly ChangedLine[];
  readonly restoredLines: readonly ChangedLine[];
}

export function changedLinesOf(files: readonly FileChange[]): ChangedLines {
  return {
    removedLines: files.flatMap((file) => linesOnlyAt(file, file.before, file.after)),
    restoredLines: files.flatMap((file) => linesOnlyAt(file, file.after, file.before)),
  };
}

function linesOnlyAt(
  { store, file }: StoredFile,
  side: string | null,
  otherSide: string | null,
): ChangedLine[] {
  const [whole = '', other = ''] = [side, otherSide].map((base64) => bytesOf(base64)?.toString());
  const unmatched = new Map<string, number>();
  for (const line of linesOf(other)) unmatched.set(line.trimEnd(), (unmatched.get(line.trimEnd()) ?? 0) + 1);
  // The file is masked as a whole, since a private key spans many lines.
  const shown = linesOf(masked(whole));
  return linesOf(whole).flatMap((line, at) => {
    const copies = unmatched.get(line.trimEnd()) ?? 0;
    unmatched.set(line.trimEnd(), copies - 1);
    return copies > 0 || line.trim() === ''
      ? []
      : { store, file, line: at + 1, text: shown[at]?.trimEnd() ?? '' };
  });
}
