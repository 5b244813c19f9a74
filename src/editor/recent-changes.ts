import { basename, sep } from 'node:path';
import * as vscode from 'vscode';
import { ago } from '../audit/summary';
import { plural } from '../language/plural';
import { joined } from './appearance';
import type { LiveAudit } from './live-audit';
import { inform, registerCommand } from './notices';
import { openLine } from './open-line';
import { plainPage } from './pages/page';
import type { Pages } from './pages/pages';
import { label } from './plain-text';
import type { Change } from './worker/changes';
import type { WorkerClient } from './worker/protocol';

/** Each holds two versions of a file until the window closes. */
const MAX_EARLIER = 50;
const ICONS = { added: 'diff-added', modified: 'diff-modified', deleted: 'diff-removed' };

interface Dependencies {
  readonly audit: LiveAudit;
  readonly worker: WorkerClient;
  readonly pages: Pages;
}

type Item = vscode.QuickPickItem & { readonly change?: Change };

/** Lists what changed on disk while this window was open. Once listed, a change stops lighting the status bar. */
export function registerRecentChanges({ audit, worker, pages }: Dependencies): vscode.Disposable {
  let earlier: readonly Change[] = [];

  async function show(change: Change): Promise<void> {
    const name = basename(change.path);
    const file = vscode.Uri.file(change.path);
    const exists = Boolean(audit.snapshot?.fileAt(file)?.entries.length);
    const version = (text: string | null, when: string): vscode.Uri =>
      pages.add(`${when}/${name}`, plainPage(text ?? ''));
    if (change.kind === 'added' && exists) return openLine(change.path, change.line);
    const selection = new vscode.Range(change.line - 1, 0, change.line - 1, 0);
    const after = exists && change.kind === 'modified' ? file : version(change.after, 'after');
    const title = label(`${name} (${change.kind})`);
    await vscode.commands.executeCommand('vscode.diff', version(change.before, 'before'), after, title, {
      selection,
    });
  }

  return registerCommand('showChanges', async () => {
    const fresh = audit.snapshot?.changes ?? [];
    const folders = audit.snapshot?.folders ?? [];
    earlier = earlier.filter(({ path }) => folders.some((folder) => path.startsWith(folder + sep)));
    const items = [...section('New', fresh), ...section('Seen earlier', earlier)];
    if (items.length === 0) {
      inform('Memory has not changed on disk since this window was opened.');
      return;
    }
    earlier = [...fresh, ...earlier.filter((it) => !fresh.includes(it))].slice(
      0,
      Math.max(MAX_EARLIER, fresh.length),
    );
    const [picked] = await Promise.all([
      vscode.window.showQuickPick(items, { placeHolder: 'What changed in memory', matchOnDetail: true }),
      worker.call('markSeen', fresh).then(() => audit.refresh()),
    ]);
    if (picked?.change) await show(picked.change);
  });
}

function section(title: string, changes: readonly Change[]): Item[] {
  if (changes.length === 0) return [];
  const items = changes.map((change): Item => {
    const { path, kind, warnings, excerpt, time, unexplained } = change;
    const flagged = warnings.length > 0;
    return {
      change,
      label: `$(${flagged ? 'warning' : ICONS[kind]}) ${label(basename(path))}`,
      description: joined(
        kind,
        ago(time, new Date()),
        flagged && plural(warnings.length, 'warning'),
        unexplained && 'no write on record',
      ),
      detail: label(excerpt),
    };
  });
  return [{ label: title, kind: vscode.QuickPickItemKind.Separator }, ...items];
}
