// The language of the core's messages. Only the editor sets one, so the command line and the guard stay English.
import { config } from '@vscode/l10n';

export interface Locale {
  /** A language code, such as `ko`. */
  readonly language: string;
  readonly bundle: Readonly<Record<string, string>>;
}

let current: Locale | undefined;
let relativeTimes: Intl.RelativeTimeFormat | undefined;

/** Pass undefined for English. */
export function setLocale(locale: Locale | undefined): void {
  current = locale;
  relativeTimes = undefined;
  config({ contents: locale?.bundle ?? {} });
}

/** Undefined in English, where dates follow the system. */
export function translatedLanguage(): string | undefined {
  return current?.language;
}

/** As in `a, b and c`. */
export function listOf(items: readonly string[]): string {
  return new Intl.ListFormat(current?.language ?? 'en-GB').format(items);
}

/** As in `3 days ago`. */
export function unitsAgo(count: number, unit: Intl.RelativeTimeFormatUnit): string {
  relativeTimes ??= new Intl.RelativeTimeFormat(current?.language ?? 'en');
  return relativeTimes.format(-count, unit);
}
