// Words that are cached, stored or sent to another thread, and so must not be translated where they are made.
// The editor and the command line share the state folder, and only the editor translates.
import { t } from '@vscode/l10n';

/** Plain data. A string is literal text, such as a file name, and is shown as it is. */
export type Translatable = string | Coded;

export interface Coded {
  /** The English text, with `{0}` for the first argument. It is the key of the translations in l10n/. */
  readonly code: string;
  readonly args: readonly (Translatable | number)[];
}

/** Like `t`, but it leaves the translating to `translate`. `code` must be a plain string, for `npm run l10n` to find. */
export function msg(code: string, ...args: Coded['args']): Coded {
  return { code, args };
}

/** In the editor's language. */
export function translate(words: Translatable | number): string {
  return typeof words === 'object' ? t(words.code, ...words.args.map(translate)) : String(words);
}

/** For the command line, and for ids that must not depend on the language. */
export function inEnglish(words: Translatable | number): string {
  if (typeof words !== 'object') return String(words);
  return words.code.replace(/\{(\d+)\}/g, (_, at: string) => inEnglish(words.args[Number(at)] ?? ''));
}

export function isCoded(value: unknown): value is Coded {
  if (typeof value !== 'object' || value === null) return false;
  const { code, args } = value as Record<string, unknown>;
  return (
    typeof code === 'string' &&
    Array.isArray(args) &&
    args.every((arg) => typeof arg === 'string' || typeof arg === 'number' || isCoded(arg))
  );
}
