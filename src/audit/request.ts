import type { LocateOptions } from '../agents/agent';
import type { Settings } from '../history/settings';
import type { JobOptions } from '../transcripts/jobs';
import type { Save } from './changes/attribution';

/** Which workspaces are meant, and how the work on them is run. */
export interface Scope
  extends Pick<LocateOptions, 'workspaces' | 'agent' | 'configDir' | 'watch' | 'storeName'>, JobOptions {}

export interface AuditRequest extends Omit<Scope, 'watch'> {
  readonly settings: Settings;
  /** Text to audit in place of what is on disk, by absolute path. */
  readonly unsaved?: Readonly<Record<string, string>>;
  /** What the user has saved in the editor since the last audit. */
  readonly saved?: readonly Save[];
  /** If false, the history and the evidence are read, and nothing is added to them. */
  readonly mayRecord?: boolean;
  /** If true, the audit runs no git and reads no later messages. It uses what `Audit.gatherProofs` last found. */
  readonly defersProofs?: boolean;
}
