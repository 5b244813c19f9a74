import type { Place, Source } from './report';

/** One thing that was said, called or returned. */
export interface Turn {
  readonly line: number;
  readonly time: string | null;
  /** Who really wrote it, in words: `You`, `Claude`, `Claude → Write`, `Bash result`, `Summary`, … */
  readonly speaker: string;
  /** What it would count as. Echoes of the model and the client's own text are `assistant` and `unknown`. */
  readonly source: Source;
  /** The file, command or address of a tool call or result. */
  readonly about: string | null;
  /** Shortened with `…` around the matching words where it is long. */
  readonly text: string;
  /** Offsets in `text` of the words that match the statement. */
  readonly marks: readonly (readonly [start: number, end: number])[];
  /** It stands on the line that was asked for. */
  readonly isTarget: boolean;
}

export type Conversation =
  /** `place` is where the record is now, which differs if the transcript was rewritten. */
  | { readonly found: true; readonly place: Place; readonly turns: readonly Turn[]; readonly raw: string }
  | { readonly found: false; readonly reason: string };
