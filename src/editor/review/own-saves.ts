import * as vscode from 'vscode';
import type { StoredFile } from '../../edits/plan';
import type { Applier } from '../applier';
import type { LiveAudit } from '../live-audit';
import { inform, reportingFailure } from '../notices';
import type { MemoryFile } from '../snapshot';
import type { WorkerClient } from '../worker/protocol';

interface Dependencies {
  readonly audit: LiveAudit;
  readonly worker: WorkerClient;
  readonly applier: Applier;
}

interface Edit {
  readonly file: MemoryFile;
  readonly text: string | null;
}

/** Records the user's own edits in the history, and offers to update the entry's index line to match. */
export function registerOwnSaves({ audit, worker, applier }: Dependencies): vscode.Disposable {
  /** Auto-save must not ask again at every pause. */
  const offered = new Set<string>();

  async function note(edits: readonly Edit[]): Promise<void> {
    if (edits.length === 0) return;
    await audit.noteSaves(edits.map(({ file, text }) => ({ path: file.path, text })));
    const [only, ...more] = edits;
    if (!only || more.length > 0 || only.text === '') return;
    const { store, file, path } = only.file;
    if (store.kind !== 'memory' || offered.has(path)) return;
    const stored = { store: store.path, file };
    if (!(await worker.call('review.planIndexUpdate', stored))) return;
    offered.add(path);
    inform(vscode.l10n.t('The index, which every session loads, does not reflect your edit of {0}.', file), {
      [vscode.l10n.t('Update Index Line')]: () => {
        offered.delete(path);
        return updateIndex(stored);
      },
    });
  }

  /** Plans the update again, because the user may have kept typing. */
  async function updateIndex(file: StoredFile): Promise<void> {
    const plan = await worker.call('review.planIndexUpdate', file);
    const retry = { title: vscode.l10n.t('Save and Update'), run: () => updateIndex(file) };
    if (!plan) inform(vscode.l10n.t('The index line of {0} needs no update any more.', file.file));
    else if (!applier.blockedByUnsavedEdits(plan.files, retry))
      await applier.apply(plan, [vscode.l10n.t('Updated the index line of {0}.', file.file)]);
  }

  function deleted(uri: vscode.Uri): Edit[] {
    return (audit.snapshot?.filesUnder(uri) ?? []).map((file) => ({ file, text: null }));
  }

  async function arrived(uri: vscode.Uri): Promise<Edit[]> {
    const file = audit.snapshot?.fileAt(uri);
    return file ? [{ file, text: Buffer.from(await vscode.workspace.fs.readFile(uri)).toString() }] : [];
  }

  return vscode.Disposable.from(
    vscode.workspace.onDidSaveTextDocument((document) =>
      reportingFailure(async () => {
        // Which files are memory is known only after the first audit.
        if (!audit.snapshot) await audit.settled();
        const file = audit.snapshot?.fileAt(document.uri);
        if (file) await note([{ file, text: document.getText() }]);
      }),
    ),
    vscode.workspace.onDidDeleteFiles(({ files }) => reportingFailure(() => note(files.flatMap(deleted)))),
    vscode.workspace.onDidCreateFiles(({ files }) =>
      reportingFailure(async () => note((await Promise.all(files.map(arrived))).flat())),
    ),
    vscode.workspace.onDidRenameFiles(({ files }) =>
      reportingFailure(async () => {
        const gone = files.flatMap(({ oldUri }) => deleted(oldUri));
        await note([...gone, ...(await Promise.all(files.map(({ newUri }) => arrived(newUri)))).flat()]);
      }),
    ),
  );
}
