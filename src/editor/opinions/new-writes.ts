import * as vscode from 'vscode';
import type { Selection } from '../../audit/consultation';
import { causeOf } from '../../history/refusal';
import type { LiveAudit } from '../live-audit';
import { inform, reportingFailure, warn } from '../notices';
import { checksNewWrites, type Consent } from './consent';
import { configuredModel } from './models';
import type { Runs } from './runs';

interface Dependencies {
  readonly audit: LiveAudit;
  readonly runs: Runs;
  readonly consent: Consent;
  /** Starts a run as a command would, with its dialogs. */
  readonly ask: (selection: Selection) => Promise<void>;
}

/** Long enough for a note and its index line to share a request. */
const DELAY_MS = 3000;

/** With the setting on, asks about each statement that is written while this window is open. */
export function registerNewWrites({ audit, runs, consent, ask }: Dependencies): vscode.Disposable {
  /** When the setting was turned on. What was written before that is never sent. */
  let since = checksNewWrites() ? Date.now() : Infinity;
  /** Each is sent once, even if its answer was bad or is discarded. One whose run failed waits again. */
  const tried = new Set<string>();
  let [hasOffered, hasFailed] = [false, false];
  let timer: NodeJS.Timeout | undefined;

  function waiting(): string[] {
    if (!checksNewWrites() || hasFailed || runs.isBusy) return [];
    const entries = audit.snapshot?.report.stores.flatMap((store) => store.entries) ?? [];
    return entries
      .flatMap(({ statements }) => statements)
      .filter(({ id, basis, opinion }) => basis === 'transcript' && !opinion && !tried.has(id))
      .flatMap(({ id, written, edited }) => (!edited && Date.parse(written?.time ?? '') >= since ? id : []));
  }

  /** Resolves to the cause of a failure. */
  async function askAboutWaiting(): Promise<string | undefined> {
    const model = await configuredModel();
    // A note that was just written is not out of date, so no code is sent.
    const selection = { statements: waiting(), all: true, onlySources: true };
    if (selection.statements.length === 0) return undefined;
    if (!model || !consent.covers(model)) {
      if (!hasOffered)
        inform(vscode.l10n.t('A new note is waiting for a second opinion. Nothing has been sent yet.'), {
          [vscode.l10n.t('Get a Second Opinion…')]: () => ask(selection),
        });
      hasOffered = true;
      return undefined;
    }
    for (const id of selection.statements) tried.add(id);
    const failure = await runs.start(selection, model).then((run) => run?.outcome?.failure, causeOf);
    if (failure) for (const id of selection.statements) tried.delete(id);
    return failure ?? undefined;
  }

  async function check(): Promise<void> {
    const failure = await askAboutWaiting().catch(causeOf);
    if (!failure) return;
    hasFailed = true;
    warn(vscode.l10n.t('Second opinions on new notes are paused. {0}', failure), {
      [vscode.l10n.t('Resume')]: () => {
        hasFailed = false;
        return check();
      },
    });
  }

  return vscode.Disposable.from(
    audit.onDidChange(() => {
      if (timer || waiting().length === 0) return;
      timer = setTimeout(() => {
        timer = undefined;
        void reportingFailure(check);
      }, DELAY_MS);
    }),
    vscode.workspace.onDidChangeConfiguration((event) => {
      since = checksNewWrites() ? Math.min(since, Date.now()) : Infinity;
      if (event.affectsConfiguration('memblame.secondOpinion')) [hasOffered, hasFailed] = [false, false];
    }),
    new vscode.Disposable(() => clearTimeout(timer)),
  );
}
