import { chinese } from './chinese';
import { english } from './english';
import { french } from './french';
import { german } from './german';
import { japanese } from './japanese';
import { korean } from './korean';
import type { Language } from './language';
import { portuguese } from './portuguese';
import { russian } from './russian';
import { spanish } from './spanish';

/** English is first, and so wins a tie. */
export const LANGUAGES: readonly Language[] = [
  english,
  korean,
  japanese,
  chinese,
  german,
  spanish,
  french,
  portuguese,
  russian,
];
