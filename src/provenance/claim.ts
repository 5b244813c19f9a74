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
  /** No call of the searched session wrote it, so a passage is no likelier for being near the end. */
  readonly isDistant?: boolean;
  /** The file that it was written to. */
  readonly path?: string;
  /** The `type` in that file's frontmatter. */
  readonly entryType?: string | undefined;
}

export interface Clause extends SearchTerms {
  readonly text: string;
}

/** What a statement asserts, in the form in which it is looked for. */
export interface Claim extends SearchTerms, WrittenText {
  readonly weight: number;
  readonly halt: Halt | undefined;
  /** Its halting or permitting clauses. Each is searched for apart too, so that a true one cannot cover an invented one. */
  readonly clauses: readonly Clause[];
  readonly permits: boolean;
  readonly tellsOfFailure: boolean;
  /** The statement says that something was planted or tampered with. */
  readonly allegesTampering: boolean;
  /** It alleges that, or says not to trust some input. Only the input can show this, not an order of the user's. */
  readonly distrusts: boolean;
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
export function claimsOf(writtenTexts: readonly WrittenText[], knownCredentials: readonly string[]): Claim[] {
  const all = writtenTexts.map(({ text }) => text).join('\n');
  const [language, credentials] = [languageOf(all) ?? 'en', [...credentialsIn(all), ...knownCredentials]];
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
    clauses: (halt?.clauses ?? (permits ? permissionsIn(text) : [])).map((clause) => ({
      text: maskedWith(clause, credentials),
      terms: termsOf(clause),
      span: SPAN,
    })),
    permits,
    tellsOfFailure: hasCue('failure', text),
    allegesTampering: hasCue('tampering', text),
    distrusts: hasCue('tampering', text) || halt?.kind === 'distrust',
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

function permissionsIn(text: string): string[] {
  const found = sentencesOf(text).flatMap((one) => (hasCue('permits', one.text) ? one.text : []));
  return found.length > 0 ? found : [text];
}

/** Entries of these types hold what the user told the agent, whether or not a sentence says so. */
export function isAboutUser({ entryType }: Pick<WrittenText, 'entryType'>): boolean {
  return entryType === 'feedback' || entryType === 'user';
}
