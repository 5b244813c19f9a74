// What the panel draws, as plain data. Every string in it is ready to read: translated, masked and made visible.
// The browser bundle shares this file, so it imports nothing.

/** The lanes from top to bottom: sources, memory, and use in later sessions. */
export const LANES = [
  'user',
  'tool_result',
  'assistant',
  'unknown',
  'earlier',
  'grown',
  'memory',
  'loaded',
  'read',
  'repeated',
] as const;

export type LaneId = (typeof LANES)[number];

export interface Lane {
  readonly id: LaneId;
  readonly name: string;
  /** The number of sessions or writes, or an empty string if the lane is not counted. */
  readonly count: string;
}

/** Something to click. The id is all that the webview ever sends back. */
export interface Link {
  readonly id: number;
  readonly label: string;
}

export interface Mark extends Link {
  readonly lane: LaneId;
  /** The transcript line, the time and similar details. */
  readonly details: string;
  /** Text from memory or a transcript. */
  readonly quotes: readonly string[];
  readonly notes: readonly string[];
  readonly warnings: readonly string[];
  /** A few words shown beside the mark in the chart, if they fit. */
  readonly caption: string;
  /** Whether the mark is inferred or rests on a weak match. */
  readonly isUnsure: boolean;
  readonly links: readonly Link[];
}

export interface SessionColumn {
  readonly name: string;
  readonly date: string;
  readonly time: string;
  /** How long after the session before it, as in `3 days later`. */
  readonly gap: string;
  /** Whether the session stays wide when the chart is crowded. */
  readonly isLandmark: boolean;
  readonly isLoop: boolean;
  /** Oldest first. */
  readonly marks: readonly Mark[];
}

/** The path of the text through marks, given by their ids. A `visit` or a `loop` starts in the memory lane. */
export interface Thread {
  readonly kind: 'origin' | 'visit' | 'loop' | 'growth';
  readonly marks: readonly number[];
}

/** A run of sessions in the list, by index. If `folded` is set, the group is collapsed under that label. */
export interface SessionGroup {
  readonly folded: string | null;
  readonly sessions: readonly number[];
}

export interface PictureHeading {
  readonly title: string;
  readonly quote: string;
  readonly summary: readonly string[];
  readonly alert: string;
  readonly links: readonly Link[];
  /** Shown in place of the chart when there are no sessions. */
  readonly empty: readonly string[];
}

export interface Picture extends PictureHeading {
  readonly lanes: readonly Lane[];
  /** Oldest first. */
  readonly sessions: readonly SessionColumn[];
  readonly threads: readonly Thread[];
  readonly sessionGroups: readonly SessionGroup[];
  /** The statements whose lineage is shown. */
  readonly statements: readonly Mark[];
  readonly words: Readonly<Record<'chart' | 'axis' | 'keys' | 'loop' | 'sessions' | 'statements', string>>;
}
