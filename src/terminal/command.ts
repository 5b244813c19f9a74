/** The flags that every command takes, with their defaults filled in. */
export interface Options {
  /** Absolute. */
  readonly workspace: string;
  /** Undefined for all agents on the machine. */
  readonly agent: string | undefined;
  readonly configDir: string | undefined;
  /** Absolute. */
  readonly stateDir: string;
  /** The command's own switches that were given. */
  readonly switches: ReadonlySet<string>;
  /** The values given to the command's own switches, by name. */
  readonly values: Readonly<Record<string, string | undefined>>;
}

/** A command's result, as JSON and as text. */
export interface CommandOutput {
  readonly json: unknown;
  /** The text output, read only if it is printed. Untrusted text must have passed through `paint` or `plain`. */
  readonly lines: readonly string[];
  /** For a command that `isShareable`. */
  readonly markdown?: () => string;
  /** Makes the exit code 1. */
  readonly hasWarnings?: boolean;
  /** The command failed, and has more to show than an error message can. Makes the exit code 2. */
  readonly hasFailed?: true;
}

export interface Command {
  /** Its name and arguments, as commander reads them. */
  readonly usage: string;
  readonly summary: string;
  /** What each of its own switches does, by name. A name such as `since <when>` takes a value. */
  readonly switches?: Readonly<Record<string, string>>;
  /** The command takes `--format markdown`. */
  readonly isShareable?: true;
  /** Throws if it cannot do the job. */
  run(options: Options, ...args: string[]): Promise<CommandOutput>;
}
