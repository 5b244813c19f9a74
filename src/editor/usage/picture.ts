// What the usage panel draws, as plain data that is ready to read. The browser bundle shares this file, so it imports no code.
import type { Link } from '../lineage/picture';

export interface Column {
  readonly label: string;
  /** All its numbers in words, for the tooltip and a screen reader. */
  readonly summary: string;
  readonly total: number;
  /** From the bottom up. `source` is a class of the style sheet. */
  readonly parts: readonly { readonly source: string; readonly count: number; readonly halting: number }[];
  readonly haltsHeading: string;
  readonly halts: readonly { readonly link: Link; readonly source: string; readonly details: string }[];
}

export interface Cell {
  readonly text: string;
  readonly sortBy: string | number;
  /** The id of what a click does, if anything. */
  readonly action?: number | undefined;
  /** Small print under the text. */
  readonly details?: string | undefined;
}

export interface UsagePicture {
  readonly title: string;
  readonly ranges: readonly (Link & { readonly isChosen: boolean })[];
  /** Shown in place of the chart and the table if there are no rows. */
  readonly empty: string;
  readonly chartTitle: string;
  readonly legend: readonly { readonly source: string; readonly name: string }[];
  readonly columns: readonly Column[];
  readonly tableTitle: string;
  readonly headings: readonly { readonly text: string; readonly isCount: boolean }[];
  readonly rows: readonly (readonly Cell[])[];
  readonly notes: readonly string[];
}
