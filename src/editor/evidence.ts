import * as vscode from 'vscode';
import type { Conversation } from '../audit/follow/conversation';
import type { Place } from '../audit/report';
import { placeLabel } from '../audit/summary';
import { Refusal } from '../history/refusal';
import { registerProofs } from './health/proof';
import type { LiveAudit } from './live-audit';
import { registerCommand } from './notices';
import { conversationPage, roleOf, wordsPage } from './pages/conversation-page';
import { PageWriter, type Page } from './pages/page';
import type { Pages } from './pages/pages';
import { searchedPage } from './pages/searched-page';
import { chosenSubject, type CommandArgs } from './selection';
import { hasTranscript, leadStatementOf, pathOf, type StatementSubject } from './subject';
import { openTranscriptAt } from './transcript-files';
import type { WorkerClient } from './worker/protocol';

interface Dependencies {
  readonly audit: LiveAudit;
  readonly worker: WorkerClient;
  readonly pages: Pages;
}

/** The commands that lead from a statement into its transcript. */
export function registerEvidence({ audit, worker, pages }: Dependencies): vscode.Disposable {
  let latestClick = 0;

  function chosen(at: CommandArgs): StatementSubject {
    const subject = chosenSubject(audit, at);
    const statement = leadStatementOf(subject);
    if (!statement) throw new Refusal(vscode.l10n.t('{0} has no statement to trace.', subject.entry.file));
    return { ...subject, statement };
  }

  /** Reads the conversation at a place. Resolves to undefined if the user has asked for another page meanwhile. */
  async function read(
    place: Place,
    text: string,
  ): Promise<Extract<Conversation, { found: true }> | undefined> {
    const click = ++latestClick;
    const conversation = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: vscode.l10n.t('Reading the transcript') },
      () => worker.call('reading.conversation', place, text),
    );
    if (click !== latestClick) return undefined;
    if (conversation.found) return conversation;
    void audit.refresh();
    throw new Refusal(vscode.l10n.t('Cannot show {0}. {1}', placeLabel(place), conversation.reason));
  }

  /** A page halves the memory file's width, and the longer wrapped lines may push the statement out of sight. */
  async function showBeside(subject: StatementSubject, title: string, page: Page): Promise<void> {
    await pages.show(title, page);
    const { line, endLine } = subject.statement;
    vscode.window.visibleTextEditors
      .find(({ document }) => audit.snapshot?.fileAt(document.uri)?.path === pathOf(subject))
      ?.revealRange(
        new vscode.Range(line - 1, 0, endLine, 0),
        vscode.TextEditorRevealType.InCenterIfOutsideViewport,
      );
  }

  function showSearched(subject: StatementSubject): Promise<void> {
    latestClick++;
    const page = searchedPage(subject, audit.snapshot?.report.gaps ?? []);
    return showBeside(subject, vscode.l10n.t('What was searched'), page);
  }

  /**
   * Shows the conversation at a place. Without a place or a transcript, shows what was searched and any saved
   * excerpts.
   */
  async function showPlace(subject: StatementSubject, place: Place | null): Promise<void> {
    if (!place || !hasTranscript(subject.statement)) return showSearched(subject);
    const conversation = await read(place, subject.statement.text);
    if (!conversation) return;
    const title = `${roleOf(subject, place).name} ${placeLabel(conversation.place)}`;
    await showBeside(subject, title, conversationPage(subject, place, conversation));
  }

  async function showWords(place: Place, words: string): Promise<void> {
    const conversation = await read(place, words);
    if (!conversation) return;
    await pages.show(
      vscode.l10n.t('Conversation {0}', placeLabel(conversation.place)),
      wordsPage(words, place, conversation),
    );
  }

  async function showRawLine(asked: Place, text: string): Promise<void> {
    const conversation = await read(asked, text);
    if (!conversation) return;
    const { place, raw } = conversation;
    if (await openTranscriptAt(place, raw)) return;
    const page = new PageWriter()
      .line([`${place.transcript}:${place.line}`, 'faint'])
      .line()
      .line(raw);
    await pages.show(vscode.l10n.t('Raw line {0}', placeLabel(place)), page.finish());
  }

  return vscode.Disposable.from(
    registerCommand('showEvidence', (...at: CommandArgs) => {
      const subject = chosen(at);
      return showPlace(subject, subject.statement.evidence[0] ?? subject.statement.written);
    }),
    registerCommand('showWrite', (...at: CommandArgs) => {
      const subject = chosen(at);
      return showPlace(subject, subject.statement.written);
    }),
    registerCommand('showSearched', (...at: CommandArgs) => showSearched(chosen(at))),
    registerProofs(worker, pages),
    registerCommand('showPlace', showPlace),
    registerCommand('showWords', showWords),
    registerCommand('showRawLine', showRawLine),
  );
}
