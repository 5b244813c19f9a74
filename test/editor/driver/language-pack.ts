import { join } from 'node:path';
import { put } from '../../support/session';

/**
 * Registers a language pack that translates nothing, so the editor's own words stay English and only an extension's change.
 * Returns the flags that choose it.
 */
export function addLanguage(profile: string, language: string): string[] {
  const vscode = join(profile, 'empty.i18n.json');
  put(vscode, JSON.stringify({ contents: {} }));
  const pack = {
    hash: 'empty',
    extensions: [{ extensionIdentifier: { id: 'test.empty' }, version: '1.0.0' }],
    translations: { vscode },
  };
  put(join(profile, 'data', 'languagepacks.json'), JSON.stringify({ [language]: pack }));
  return ['--locale', language];
}
