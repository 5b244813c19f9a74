/** The flags that every command takes, with their defaults filled in. */
export interface Options {
  /** Absolute. */
  readonly workspace: string;
  readonly configDir: string | undefined;
  /** Absolute. */
  readonly stateDir: string;
  /** The command's own switches that were given. */
  readonly switches: ReadonlySet<string>;
}

/** What a command has to say, in both forms. */
export interface CommandOutput {
  readonly json: unknown;
  /** Text from outside must have passed through `paint` or `plain`. Read only if they are printed. */
  readonly lines: readonly string[];
  /** For a command that `isShareable`. */
  readonly markdown?: () => string;
  /** Makes the exit code 1. */
  readonly hasWarnings?: boolean;
  /** It could not do the job, and has more to show than a refusal can. Makes the exit code 2. */
  readonly hasFailed?: true;
}

export interface Command {
  /** Its name and arguments, as commander reads them. */
  readonly usage: string;
  readonly summary: string;
  /** What each of its own switches does, by name. */
  readonly switches?: Readonly<Record<string, string>>;
  /** It takes `--format markdown`. */
  readonly isShareable?: true;
  /** Throws if it cannot do the job. */
  run(options: Options, ...args: string[]): Promise<CommandOutput>;
}
