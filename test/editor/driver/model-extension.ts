// An extension that provides a language model, as Copilot does.
import { copyFileSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { put } from '../../support/session';

const MANIFEST = {
  name: 'model',
  publisher: 'test',
  version: '1.0.0',
  engines: { vscode: '^1.104.0' },
  main: 'main.cjs',
  extensionKind: ['workspace'],
  activationEvents: ['*'],
  contributes: { languageModelChatProviders: [{ vendor: 'test', displayName: 'Test' }] },
};

const MAIN = `
const fs = require('node:fs');
const vscode = require('vscode');
const { replyTo } = require('./model.cjs');
const info = { id: 'sage', name: 'Sage', family: 'sage', version: '1', maxInputTokens: 1e5, maxOutputTokens: 1e4 };
exports.activate = () =>
  vscode.lm.registerLanguageModelChatProvider('test', {
    provideLanguageModelChatInformation: () => [{ ...info, capabilities: {} }],
    provideTokenCount: async () => 1,
    async provideLanguageModelChatResponse(_, [{ content }], options, progress) {
      const { answers, hangs, isOverQuota } = JSON.parse(fs.readFileSync(__dirname + '/script.json', 'utf8'));
      fs.appendFileSync(__dirname + '/log.jsonl', JSON.stringify(content[0].value) + '\\n');
      if (isOverQuota) throw vscode.LanguageModelError.Blocked('No requests are left this month.');
      if (hangs) return new Promise(() => {});
      const reply = replyTo(content[0].value, answers);
      for (const piece of [reply.slice(0, 9), reply.slice(9)]) progress.report(new vscode.LanguageModelTextPart(piece));
    },
  });
`;

/** Installs it. Call this while no editor runs. */
export function addModelExtension(profile: string) {
  const folder = join(profile, 'extensions', 'test.model-1.0.0');
  const log = join(folder, 'log.jsonl');
  put(join(folder, 'package.json'), JSON.stringify(MANIFEST));
  put(join(folder, 'main.cjs'), MAIN);
  copyFileSync(join(import.meta.dirname, '../../support/model.cjs'), join(folder, 'model.cjs'));
  // Without its list of extensions, the editor takes every folder.
  rmSync(join(profile, 'extensions', 'extensions.json'), { force: true });
  return {
    /** `answers` is a table for `replyTo`. */
    script: (script: { answers?: object; hangs?: true; isOverQuota?: true }) =>
      put(join(folder, 'script.json'), JSON.stringify(script)),
    prompts: (): string[] =>
      (existsSync(log) ? readFileSync(log, 'utf8').trimEnd().split('\n') : []).map((it) => JSON.parse(it)),
  };
}
