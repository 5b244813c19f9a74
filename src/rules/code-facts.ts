// What a repository shows about the things that memory mentions. Plain data.

export interface Commit {
  readonly id: string;
  readonly subject: string;
  /** In ISO form. */
  readonly time: string;
}

export interface CodeLine {
  /** Relative to the repository, with `/`. */
  readonly path: string;
  readonly line: number;
  readonly text: string;
}

export interface Removal {
  readonly commit: Commit;
  /** The path that was removed, or the file that defined the name. */
  readonly path: string;
  /** Today's path or name, if it was renamed. */
  readonly renamedTo?: string | undefined;
}

export interface CodeValue extends CodeLine {
  readonly value: string;
}

/** Each map is by the name in a `Mention`. */
export interface CodeFacts {
  readonly root: string;
  /** Changes with the work tree, the latest commit and the mentions. */
  readonly revision: string;
  /** False if git could not read the history to its end, so that `removed` may lack some. */
  readonly isComplete: boolean;
  /** The paths and names that the work tree has. */
  readonly present: ReadonlySet<string>;
  /** The paths and names that it lacks, and that a commit of this branch removed. */
  readonly removed: ReadonlyMap<string, Removal>;
  /** Every line outside the tests that sets a constant or a setting to a literal. */
  readonly values: ReadonlyMap<string, readonly CodeValue[]>;
  /** Every line of a manifest that gives a package's version. */
  readonly versions: ReadonlyMap<string, readonly CodeValue[]>;
  /** The last line of each file that a path names without ambiguity. */
  readonly lastLines: ReadonlyMap<string, CodeLine>;
}
