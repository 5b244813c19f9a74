// Nothing is sent to a model until the user has agreed to that model.
import * as vscode from 'vscode';
import type { Extent } from '../../audit/consultation';
import { digest } from '../../transcripts/stamp';
import { label } from '../plain-text';
import { opinionSettings, type ChosenModel } from './models';

/** A larger run is confirmed every time, since it takes minutes and may cost money. */
const MAX_UNCONFIRMED_REQUESTS = 3;

export class Consent {
  constructor(private readonly context: vscode.ExtensionContext) {}

  /** Whether a run may go ahead without a click. */
  covers(model: ChosenModel): boolean {
    const { globalState, languageModelAccessInformation: access } = this.context;
    return (
      globalState.get(keyOf(model)) === true && (!model.chat || access.canSendRequest(model.chat) === true)
    );
  }

  async ask(
    model: ChosenModel,
    { statements, requests, bytes }: Extent,
  ): Promise<'send' | 'show' | undefined> {
    const { globalState } = this.context;
    if (globalState.get(keyOf(model)) === true && requests <= MAX_UNCONFIRMED_REQUESTS) return 'send';
    const [send, show] = [vscode.l10n.t('Send'), vscode.l10n.t('Show What Would Be Sent')];
    const [name, kilobytes] = [label(model.name), Math.ceil(bytes / 1000)];
    const detail = [
      vscode.l10n.t(
        'Each statement is sent with passages of its conversation: your messages, tool output and the agent’s replies. To check that it is still true, passages of the project’s files, its commit messages and other notes are sent too. Secrets are masked, and your home folder is written as ~.',
      ),
      label(model.destination, 600),
      requests === 1
        ? vscode.l10n.t('This is 1 request of {0} KB.', kilobytes)
        : vscode.l10n.t('This is {0} requests, of {1} KB in all.', requests, kilobytes),
      checksNewWrites() && vscode.l10n.t('With your settings, each new note will be sent too.'),
    ];
    const choice = await vscode.window.showInformationMessage(
      statements === 1
        ? vscode.l10n.t('Send 1 statement to {0}?', name)
        : vscode.l10n.t('Send {0} statements to {1}?', statements, name),
      { modal: true, detail: detail.filter(Boolean).join('\n\n') },
      send,
      show,
    );
    if (choice !== send) return choice === show ? 'show' : undefined;
    await globalState.update(keyOf(model), true);
    return 'send';
  }
}

export function checksNewWrites(): boolean {
  return opinionSettings().get('checkNewWrites') === true;
}

/** A hash, since a command may hold a key. */
function keyOf({ settings }: ChosenModel): string {
  return `secondOpinion.consent.${digest(settings.command, settings.editorModel)}`;
}
