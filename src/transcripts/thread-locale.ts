// How the extension's language reaches its workers. Both ends are here.
import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads';
import { setLocale, type Locale } from '../language/locale';

const LOCALE_KEY = 'memblame.locale';

/** For this thread, and the workers that it starts from now on. */
export function setSharedLocale(locale: Locale): void {
  setLocale(locale);
  setEnvironmentData(LOCALE_KEY, locale);
}

/** Each bundle in a worker has its own copy of the language, and so calls this itself. */
export function useSharedLocale(): void {
  setLocale(getEnvironmentData(LOCALE_KEY) as Locale | undefined);
}
