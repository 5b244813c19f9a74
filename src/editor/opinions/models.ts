// The model that gives second opinions: one of the editor's, Claude Code, or a command.
import { once } from 'node:events';
import { homedir } from 'node:os';
import * as vscode from 'vscode';
import { causeOf, Refusal } from '../../history/refusal';
import { ModelUnavailable, type Model } from '../../opinions/asking';
import { commandModel, isClaude, maskedCommand, nameOf } from '../../opinions/commands';
import { currentScope } from '../live-audit';
import { label } from '../plain-text';

export interface ChosenModel {
  /** The values of the two settings that choose it. One of them is empty. */
  readonly settings: { readonly command: string; readonly editorModel: string };
  readonly name: string;
  /** A sentence on where the text goes. */
  readonly destination: string;
  readonly ask: Model;
  readonly chat?: vscode.LanguageModelChat;
}

/** Long enough for a model that runs on a laptop. Cancel ends the wait sooner. */
const TIMEOUT_SECONDS = 900;

/** The manifest gives these settings machine scope, so a workspace cannot set them. */
export function opinionSettings(): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration('memblame.secondOpinion');
}

/** Undefined if none is set, or if the editor no longer has that model. */
export async function configuredModel(): Promise<ChosenModel | undefined> {
  const [command, id] = ['command', 'editorModel'].map((name) => {
    const value = opinionSettings().get(name);
    return typeof value === 'string' ? value.trim() : '';
  });
  if (command) return ofCommand(command);
  return id ? (await editorModels()).find(({ settings }) => settings.editorModel === id) : undefined;
}

export async function pickModel(): Promise<ChosenModel | undefined> {
  const picks = editorModels().then((models) => [
    {
      label: 'Claude Code',
      detail: vscode.l10n.t('The claude command, with your login'),
      model: ofCommand('claude'),
    },
    ...models.map((model) => ({
      label: label(model.name),
      detail: label(vscode.l10n.t('From the editor’s provider {0}', model.chat?.vendor ?? '')),
      model,
    })),
    {
      label: vscode.l10n.t('A Command…'),
      detail: vscode.l10n.t(
        'Any program that reads a prompt and prints the answer, such as ollama run MODEL',
      ),
      model: undefined,
    },
  ]);
  const title = vscode.l10n.t('Choose the model that gives second opinions');
  const picked = await vscode.window.showQuickPick(picks, { title });
  if (!picked || picked.model) return picked?.model;
  const command = await vscode.window.showInputBox({
    title,
    prompt: vscode.l10n.t('It runs in your home folder, and gets the prompt on standard input.'),
    value: opinionSettings().get('command'),
    placeHolder: 'ollama run MODEL',
    ignoreFocusOut: true,
  });
  return command?.trim() ? ofCommand(command.trim()) : undefined;
}

export async function saveModel({ settings }: ChosenModel): Promise<void> {
  for (const [name, value] of Object.entries(settings))
    await opinionSettings().update(name, value || undefined, vscode.ConfigurationTarget.Global);
}

function ofCommand(command: string): ChosenModel {
  // Not in the workspace, where a cloned repository could supply the program.
  const options = { cwd: homedir(), timeoutSeconds: TIMEOUT_SECONDS, configDir: currentScope().configDir };
  return {
    settings: { command, editorModel: '' },
    name: nameOf(command),
    destination: isClaude(command)
      ? vscode.l10n.t(
          'They go to the service that your Claude Code is logged in to, and count toward your usage.',
        )
      : vscode.l10n.t('They go to this command, and wherever it sends them: {0}', maskedCommand(command)),
    ask: commandModel(command, options),
  };
}

async function editorModels(): Promise<ChosenModel[]> {
  return (await vscode.lm.selectChatModels()).map((chat) => ({
    settings: { command: '', editorModel: `${chat.vendor}/${chat.id}` },
    name: chat.name,
    destination: vscode.l10n.t(
      'They go to the editor’s provider {0}, and may count toward your usage.',
      chat.vendor,
    ),
    ask: (prompt, signal) => askEditorModel(chat, prompt, signal),
    chat,
  }));
}

async function askEditorModel(
  chat: vscode.LanguageModelChat,
  prompt: string,
  signal: AbortSignal,
): ReturnType<Model> {
  const source = new vscode.CancellationTokenSource();
  const read = async (): Promise<string> => {
    const justification = vscode.l10n.t('Memblame asks where the notes in an agent’s memory came from.');
    const messages = [vscode.LanguageModelChatMessage.User(prompt)];
    const response = await chat.sendRequest(messages, { justification }, source.token);
    let text = '';
    for await (const piece of response.text) text += piece;
    return text;
  };
  // The token may never reach the provider, so the wait ends here.
  const limit = AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_SECONDS * 1000)]);
  const stopped = once(limit, 'abort').then(() => source.cancel());
  const text = await Promise.race([read(), stopped]).catch((error: unknown) => {
    const message = vscode.l10n.t('{0} failed: {1}', chat.name, causeOf(error));
    // The editor has a code for a refused consent, a used-up quota and a model that is gone.
    const isLasting = error instanceof vscode.LanguageModelError && error.code !== 'Unknown';
    throw isLasting ? new ModelUnavailable(message) : new Refusal(message);
  });
  if (typeof text !== 'string')
    throw new ModelUnavailable(
      vscode.l10n.t('{0} gave no answer in {1} seconds.', chat.name, TIMEOUT_SECONDS),
    );
  return { text, model: chat.name };
}
