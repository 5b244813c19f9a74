import { join, posix } from 'node:path';
import * as vscode from 'vscode';
import type { Sides } from '../../audit/changes/file-versions';
import type { StoredFile } from '../../edits/plan';
import { masked } from '../../language/secrets';
import type { LiveAudit } from '../live-audit';
import { plainPage } from '../pages/page';
import type { Pages } from '../pages/pages';
import { label } from '../plain-text';
import { setContext, type Pointer } from '../selection';
import { shown } from './change-rows';

export interface Diff {
  readonly file: StoredFile;
  /** Distinguishes this diff from others with the same text. */
  readonly id: string;
  readonly title: string;
  readonly sides: Sides;
  /** The right side is the file itself, and can be edited. */
  readonly isLive: boolean;
  readonly line?: number | undefined;
  /** What the buttons in its title bar act on. */
  readonly pointer: Pointer;
}

/** Opens the editor's own diff on versions of a file, and knows what each open one is about. */
export class Diffs implements vscode.Disposable {
  /** What each open diff is about, by the URI of its left side. */
  readonly #pointers = new Map<string, Pointer>();
  readonly #registrations: vscode.Disposable;

  constructor(
    private readonly pages: Pages,
    private readonly audit: LiveAudit,
  ) {
    this.#registrations = vscode.Disposable.from(
      vscode.window.tabGroups.onDidChangeTabs(() => this.#setContext()),
      vscode.window.tabGroups.onDidChangeTabGroups(() => this.#setContext()),
      audit.onDidChange(() => this.#updatePointers()),
    );
  }

  get active(): Pointer | undefined {
    return this.#pointerOf(vscode.window.tabGroups.activeTabGroup.activeTab);
  }

  async show({ file, id, title, sides, isLive, line, pointer }: Diff): Promise<void> {
    // Do not mask secrets next to the real file: the asterisks would look like a change, and could be reverted into it.
    const safe = (text: string): string => (isLive ? text : masked(text));
    const page = (side: keyof Sides): vscode.Uri =>
      this.pages.add(`${id}/${side}/${posix.basename(file.file)}`, plainPage(safe(sides[side] ?? '')));
    const left = page('before');
    const right = isLive ? vscode.Uri.file(join(file.store, file.file)) : page('after');
    const selection = line === undefined ? undefined : new vscode.Range(line - 1, 0, line - 1, 0);
    this.#pointers.set(left.toString(), pointer);
    await vscode.commands.executeCommand('vscode.diff', left, right, label(title), {
      selection,
      preview: true,
    });
  }

  /** Shows a diff of text that is not a version of a file. Resolves to a function that closes the diff. */
  async showLines(title: string, { before, after }: Sides): Promise<() => Thenable<unknown>> {
    const left = this.pages.add('lines/before.md', plainPage(before ?? ''));
    const right = this.pages.add('lines/after.md', plainPage(after ?? ''));
    await vscode.commands.executeCommand('vscode.diff', left, right, title, { preview: false });
    const isThis = ({ input }: vscode.Tab): boolean =>
      input instanceof vscode.TabInputTextDiff && input.original.toString() === left.toString();
    return () => vscode.window.tabGroups.close(allTabs().filter(isThis), true);
  }

  /** Closes the diffs of reviewed changes, which would otherwise still offer Accept and Revert. */
  async closeChanges(files: readonly StoredFile[]): Promise<void> {
    const isSettled = ({ store, file }: StoredFile): boolean =>
      files.some((it) => it.store === store && it.file === file);
    const tabs = allTabs().filter((tab) => {
      const { file, changes } = this.#pointerOf(tab) ?? {};
      return !tab.isDirty && changes && file && isSettled(file);
    });
    await vscode.window.tabGroups.close(tabs, true);
  }

  dispose(): void {
    this.#registrations.dispose();
  }

  /**
   * A diff against the real file shows each new write, so its buttons must act on the latest change. The
   * exception is a file with unsaved edits, which hide the write.
   */
  #updatePointers(): void {
    const unreviewed = this.audit.snapshot?.review.changes;
    for (const tab of allTabs()) {
      const { input, isDirty } = tab;
      const pointer = this.#pointerOf(tab);
      if (!(input instanceof vscode.TabInputTextDiff) || input.modified.scheme !== 'file') continue;
      if (!unreviewed || !pointer || isDirty) continue;
      const change = unreviewed.find(
        ({ store, file }) => store === pointer.file?.store && file === pointer.file.file,
      );
      // The diff goes on showing the last text of a file that is gone.
      const isShown = change && change.kind !== 'deleted' && !change.unread;
      this.#pointers.set(input.original.toString(), { ...pointer, changes: isShown ? [shown(change)] : [] });
    }
    this.#setContext();
  }

  #pointerOf(tab: vscode.Tab | undefined): Pointer | undefined {
    const input = tab?.input;
    return input instanceof vscode.TabInputTextDiff
      ? this.#pointers.get(input.original.toString())
      : undefined;
  }

  #setContext(): void {
    const { active } = this;
    setContext('diff', active?.changes?.length ? 'change' : active?.hash ? 'version' : '');
  }
}

function allTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap((group) => group.tabs);
}
