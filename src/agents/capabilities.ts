// What an agent may offer besides its memory and transcripts. An adapter says what goes into the agent's
// settings, and protection/ does the reading and writing.
import type { Transcripts, Write } from '../transcripts/sessions';
import type { LocateOptions, Locations } from './agent';
import type { GuardFile } from './guard-files';
import type { HookCommand } from './hook-command';
import type { SettingsDraft } from './jsonc-edits';

export interface Capabilities {
  readonly guard: Guard;
  readonly locks: Locks;
  readonly retention: Retention;
}

/** The JSON file that a capability edits. `text` is null if the file does not exist. Edits may throw `BadSettings`. */
export interface SettingsFile {
  settingsPath(configDir: string): string;
  /** Why an edit of this file would have no effect, as sentences. */
  problemsIn(path: string, text: string | null): string[];
}

/** A hook that the agent runs before a tool call, so that a write to memory is judged before it happens. */
export interface Guard extends SettingsFile {
  /** The bundle that the hook runs. Its entry point is in the adapter's folder, and calls `runGuard`. */
  readonly script: GuardFile;
  /** Shown after an install: what the agent now does, and any step that is left to the user. */
  describe(): string;
  /** How the hook must name a program and its arguments. Undefined if they cannot be quoted. */
  commandFor(words: readonly string[], configDir: string): HookCommand | undefined;
  /** The command of the installed hook. */
  hookIn(text: string | null): HookCommand | undefined;
  addHook(draft: SettingsDraft, command: HookCommand): SettingsDraft;
  removeHook(draft: SettingsDraft): SettingsDraft;
  /** Reads what the hook got on standard input. */
  readCall(input: string, options: Omit<LocateOptions, 'workspaces'>): PendingCall;
  /**
   * What the hook prints to stop the call. It asks the user if the agent supports that, and otherwise denies
   * the call.
   */
  answer(reason: string, call: PendingCall): string;
}

/** A tool call that has not run yet. */
export interface PendingCall {
  /** The locations of the workspace that the call runs in. */
  readonly locations: Pick<Locations, 'home' | 'workspaces' | 'stores' | 'looked'>;
  /** What the call would do to the files of those stores, in order. */
  readonly operations: readonly PendingOperation[];
  /**
   * The transcripts as if the call had made these writes. To save time, an adapter may read only the call's
   * own session: `hasHistory` is then false.
   */
  transcriptsWith(
    writes: readonly PendingWrite[],
  ): Promise<{ transcripts: Transcripts; hasHistory: boolean }>;
}

export type PendingOperation = Pick<Write, 'store' | 'file' | 'operation'>;
export type PendingWrite = PendingOperation & Pick<Write, 'before'>;

/** Deny rules, which keep the agent from changing a locked file. */
export interface Locks extends SettingsFile {
  /** The rules for one file, given each absolute path that leads to it. None if a rule cannot name it. */
  rulesFor(paths: readonly string[]): string[];
  rulesIn(text: string | null): readonly unknown[];
  /** Never throws: a missing file has no rules, and a damaged one has those that can be read. */
  rulesAt(path: string): readonly unknown[];
  readonly addRule: (draft: SettingsDraft, rule: string) => SettingsDraft;
  readonly removeRule: (draft: SettingsDraft, rule: string) => SettingsDraft;
}

/** For an agent that deletes its transcripts after some days. */
export interface Retention extends SettingsFile {
  /** The name of the setting, for messages. */
  readonly setting: string;
  /** `setIn` is the settings file that decides it, or null for the agent's default. */
  period(options: LocateOptions): { days: number; setIn: string | null };
  /** Never lowers the period, since the agent would then delete transcripts. */
  raise(draft: SettingsDraft, days: number): SettingsDraft;
}
