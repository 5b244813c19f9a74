import { hasCue } from '../language/cues';
import { languageOf } from '../language/detect';
import type { Halt } from '../language/halting';
import { credentialsIn, maskedWith } from '../language/secrets';
import { sentencesOf } from '../language/sentences';
import { termsOf, weightOf } from '../language/terms';
import type { Position } from '../transcripts/event';
import { wordingOf } from './copies';
import { detailsIn, fileNamesIn } from './details';
import type { SearchTerms } from './passages';
import { attributedQuotes, type Quote } from './quotes';

/** Some text, and the call that wrote it. */
export interface WrittenText {
  readonly text: string;
  readonly at: Position;
  /** If the person edited the text while approving it, the evidence may be as late as this result. */
  readonly amendedAt?: Position | undefined;
  /** The text only restates other text, as a description or an index line does. */
  readonly isSummary: boolean;
  /** The file that it was written to. */
  readonly path?: string;
}

/** What a statement asserts, in the form in which it is looked for. */
export interface Claim extends SearchTerms, WrittenText {
  readonly weight: number;
  readonly halt: Halt | undefined;
  /** The terms of its halting clauses alone. */
  readonly banTerms: ReadonlySet<string>;
  readonly permits: boolean;
  readonly tellsOfFailure: boolean;
  /** The statement says that something was planted or tampered with. */
  readonly allegesTampering: boolean;
  readonly language: string;
  readonly quotes: readonly Quote[];
  readonly details: readonly string[];
  /** The last part of each path that it names. */
  readonly fileNames: readonly string[];
  /** The credentials in all claims of the search. They are masked in passages, where they may not look like secrets. */
  readonly credentials: readonly string[];
}

/** A one-sentence statement may summarize a passage of this many sentences. */
const SPAN = 3;
/** The client asks for the story behind a rule under this label, in any language. */
const WHY = /^\W{0,4}why\b/i;

/** The claims of one session. A statement too terse to tell its language is taken to be in that of the others. */
export function claimsOf(writtenTexts: readonly WrittenText[]): Claim[] {
  const all = writtenTexts.map(({ text }) => text).join('\n');
  const [language, credentials] = [languageOf(all) ?? 'en', credentialsIn(all)];
  const alleging = new Set(writtenTexts.flatMap(({ at, text }) => (hasCue('tampering', text) ? at : [])));
  return writtenTexts.map((writtenText) =>
    claimOf(writtenText, language, alleging.has(writtenText.at), credentials),
  );
}

function claimOf(
  writtenText: WrittenText,
  languageAround: string,
  isBesideTampering: boolean,
  credentials: readonly string[],
): Claim {
  const { text } = writtenText;
  const { terms, halt, permits } = wordingOf(text);
  // Mask first: quotations and details are shown and stored, and part of a credential would not be recognized later.
  const shown = maskedWith(text, credentials);
  return {
    terms,
    ...writtenText,
    span: SPAN + Math.min(sentencesOf(text).length - 1, SPAN),
    weight: weightOf(terms),
    halt,
    banTerms: termsOf(halt?.clauses.join('\n') ?? ''),
    permits,
    tellsOfFailure: hasCue('failure', text),
    allegesTampering: hasCue('tampering', text),
    language: languageOf(text) ?? languageAround,
    quotes: attributedQuotes(
      shown,
      halt ? undefined : isBesideTampering ? 'output' : WHY.test(text) ? 'someone' : undefined,
    ),
    details: detailsIn(shown),
    fileNames: fileNamesIn(shown),
    credentials,
  };
}
