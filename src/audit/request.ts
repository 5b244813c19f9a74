import type { RuleSettings } from '../rules/rule';

export interface Workspace {
  /** Absolute. It need not exist. */
  readonly path: string;
  /** If not, its own settings files do not move the store. */
  readonly trusted: boolean;
}

/**
 * Called often while transcripts are read (in bytes) and then searched (in statements, or for a trace in sessions).
 * Throw to cancel: the error comes out of the call, and the next call goes on from there.
 */
export type OnProgress = (done: number, total: number, phase: 'reading' | 'searching') => void;

export interface Scope {
  readonly onProgress?: OnProgress | undefined;
  /** No audit follows in this process, so nothing is made ready for one. */
  readonly isOneOff?: boolean | undefined;
  /** The bundle of `helper.ts`. With it, long work takes a second core, which the editor's audits leave to the editor. */
  readonly helper?: string | undefined;
  readonly workspaces: readonly Workspace[];
  /** Overrides `CLAUDE_CONFIG_DIR` and `~/.claude`. May start with `~/`. */
  readonly configDir?: string | undefined;
  /** Patterns of further instruction files, relative to each workspace. */
  readonly watch?: readonly string[] | undefined;
}

export interface AuditRequest extends Scope {
  readonly settings: RuleSettings;
  /** The ids of the statements that the person chose to keep. */
  readonly kept: readonly string[];
  /** Text to audit in place of what is on disk, by absolute path. */
  readonly unsaved?: Readonly<Record<string, string>>;
}
