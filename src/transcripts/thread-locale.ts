// Passes the editor's display language to worker threads.
import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads';
import { setLocale, type Locale } from '../language/locale';

const LOCALE_KEY = 'memblame.locale';

/** Sets the locale of this thread, and of the workers that it starts from now on. */
export function setSharedLocale(locale: Locale): void {
  setLocale(locale);
  setEnvironmentData(LOCALE_KEY, locale);
}

/** Each bundle in a worker has its own copy of the locale, so each must call this. */
export function useSharedLocale(): void {
  setLocale(getEnvironmentData(LOCALE_KEY) as Locale | undefined);
}
