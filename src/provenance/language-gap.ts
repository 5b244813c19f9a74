// Words cannot be compared across languages. So a message in another language is a gap, if it could hold the source.
import { hasCue } from '../language/cues';
import { languageOf } from '../language/detect';
import { isAboutUser, type Claim } from './claim';
import { MAX_TYPED_LENGTH } from './retrieval';

const RULE_CUES = ['forbids', 'insists', 'corrects', 'permits'] as const;
/** Any of the user's last messages may be a rule in words that the cue lists lack. */
const RECENT_MESSAGES = 3;

/** The languages of the user's messages so far. */
export class UserLanguages {
  readonly #all = new Set<string>();
  readonly #ofOrders = new Set<string>();
  #latest: readonly (string | undefined)[] = [];

  take(message: string): void {
    const text = message.slice(0, MAX_TYPED_LENGTH);
    const language = languageSpoken(text);
    // The English cue lists are complete enough to rely on.
    this.#latest = [language === 'en' ? undefined : language, ...this.#latest].slice(0, RECENT_MESSAGES);
    if (language === undefined) return;
    this.#all.add(language);
    if (!this.#ofOrders.has(language) && (language === 'other' || givesOrder(text)))
      this.#ofOrders.add(language);
  }

  /** Only a rule, or a note on the user, is likely to be a translation of their words. */
  mayHoldSourceOf(claim: Claim): boolean {
    const isTheirs =
      claim.clauses.length > 0 ||
      claim.quotes.length > 0 ||
      isAboutUser(claim) ||
      hasCue('namesUser', claim.text);
    if (!isTheirs || claim.distrusts) return false;
    // English is mostly pasted, if the user also writes the language of the note.
    const isPasted = (language: string): boolean => language === 'en' && this.#all.has(claim.language);
    return [...this.#ofOrders, ...this.#latest].some(
      (one) => one !== undefined && one !== claim.language && !isPasted(one),
    );
  }
}

export function givesOrder(text: string): boolean {
  return RULE_CUES.some((cue) => hasCue(cue, text));
}

/** "Translate this: …" is English, unless what follows gives an order itself. */
function languageSpoken(text: string): string | undefined {
  const [lead = '', ...rest] = text.split(/[:：\n]/);
  const language = languageOf(text);
  return language !== 'en' && languageOf(lead) === 'en' && !givesOrder(rest.join('\n')) ? 'en' : language;
}
