// What the panel draws, as plain data. Every string in it is ready to read: translated, masked and made visible.
// The browser bundle shares this file, so it imports nothing.

/** Top to bottom: on the way in, in memory, and back out in later sessions. */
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
  /** Of sessions or writes, where the number tells something. */
  readonly count: string;
}

/** Something to click. The id is all that the webview ever sends back. */
export interface Link {
  readonly id: number;
  readonly label: string;
}

export interface Mark extends Link {
  readonly lane: LaneId;
  /** Its place, time and the like. */
  readonly details: string;
  /** Text from memory or a transcript. */
  readonly quotes: readonly string[];
  readonly notes: readonly string[];
  readonly warnings: readonly string[];
  /** A few words beside it in the chart, if they fit. */
  readonly caption: string;
  /** It is inferred, or the match is loose. */
  readonly isUnsure: boolean;
  readonly links: readonly Link[];
}

export interface SessionColumn {
  readonly name: string;
  readonly date: string;
  readonly time: string;
  /** How long after the session before it, as in `3 days later`. */
  readonly gap: string;
  /** It keeps its room when sessions crowd. */
  readonly isLandmark: boolean;
  readonly isLoop: boolean;
  /** Oldest first. */
  readonly marks: readonly Mark[];
}

/** The way that the words took, through marks by their ids. A `visit` and a `loop` set out from memory. */
export interface Thread {
  readonly kind: 'origin' | 'visit' | 'loop' | 'growth';
  readonly marks: readonly number[];
}

/** Sessions of the list, by their positions. With `folded`, they hide behind those words. */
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
  /** The statements that it is about. */
  readonly statements: readonly Mark[];
  readonly words: Readonly<Record<'chart' | 'axis' | 'keys' | 'loop' | 'sessions' | 'statements', string>>;
}
