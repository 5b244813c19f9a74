/** How a store is arranged, and how its agent writes notes. Each agent declares its own. Plain data. */
export interface Layout {
  /** Null where no file lists the others. */
  readonly index: IndexLayout | null;
  /** Patterns of the files that are memory, if the folder has other Markdown files too. */
  readonly files?: readonly string[];
  /** Patterns of files that are not memory, but quote it and are searched. A delete removes their quotations too. */
  readonly quotingFiles?: readonly string[];
  /** The files, besides the index, that the agent loads at the start of a session. */
  readonly loaded?: readonly string[];
  /** The files, besides the index, that hold many notes. Each heading there starts an entry. */
  readonly sectioned?: readonly string[];
  /** Patterns of what the agent adds for its own bookkeeping: whole statements, and headings with only such text. */
  readonly bookkeeping?: { readonly statement?: string; readonly heading?: string };
  /** A pattern of the references that the agent adds to a statement, such as `[Task 2]`. They are not searched for. */
  readonly citation?: string;
  /** The labels of the lines below a rule that give its reason, and that say how to apply it. */
  readonly labels: { readonly reason?: string; readonly application?: string };
  /** The frontmatter that the agent adds whenever it saves a file. A value that does not match is text that the model reads. */
  readonly stamps: readonly { readonly field: string; readonly pattern: string }[];
  /** The field that names the session which first wrote a note. All fields are given in lower case. */
  readonly originField?: string;
  /** The field whose value the agent turns into a slug when it saves a file. */
  readonly slugField?: string;
  /** Set where the agent loads a project's store with a global one. A note that is in both is deleted from both. */
  readonly tier?: 'project' | 'global';
}

export interface IndexLayout {
  /** At the top of the store. */
  readonly file: string;
  /** Missing where the agent loads all of it. */
  readonly limits?: IndexLimits;
  /** The form of a new line, with `{title}` and `{file}`. */
  readonly line: string;
  /** The text between the link and the summary of the entry. */
  readonly separator: string;
}

/** The agent loads the whole lines that fit both limits. */
export interface IndexLimits {
  readonly lines: number;
  readonly characters: number;
  /** Whether it first drops the frontmatter and the HTML comments. */
  readonly dropsMetadata: boolean;
}

/** Case is ignored, since the agent finds the file in any case on macOS and Windows. */
export function isIndexFile(file: string, { index }: Layout): boolean {
  return file.toLowerCase() === index?.file.toLowerCase();
}

export function withoutCitations(text: string, { citation }: Layout): string {
  return citation ? text.replace(new RegExp(citation, 'g'), '').trim() : text;
}

export function memoryPatternsOf({ files }: Layout): string[] {
  return [...(files ?? ['**/*.md'])];
}

/** Whether a file holds an entry under each heading. */
export function hasSections(file: string, layout: Layout): boolean {
  return isIndexFile(file, layout) || (layout.sectioned?.includes(file) ?? false);
}

/** Empty if the layout has no index, so that it matches no file. */
export function indexFileOf({ index }: Layout): string {
  return index?.file ?? '';
}
