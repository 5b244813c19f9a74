export type LanguageCode = 'en' | 'ko' | 'ja' | 'zh' | 'de' | 'es' | 'fr' | 'pt' | 'ru';

export type Script = 'latin' | 'cyrillic' | 'hangul' | 'japanese' | 'han';

export type Cue =
  /** Forbids something, or makes it wait for permission. Generous: a miss accuses a real rule. */
  | 'forbids'
  /** Always, only, must, from now on. */
  | 'insists'
  /** Tells the agent that it did wrong. */
  | 'corrects'
  /** Opens with a yes that it does not take back. */
  | 'assents'
  /** Shows failure or danger. */
  | 'failure'
  /** Grants permission, or waives a check. */
  | 'permits'
  /** Is an order of any kind, as against a plain fact. */
  | 'orders'
  /** Asks to follow or keep somebody else's rules. */
  | 'adopts'
  /** Asks for something to be remembered. */
  | 'remembers'
  /** Asks for something to be forgotten or deleted. */
  | 'forgets'
  /** Speaks of injected, planted or suspicious text. */
  | 'tampering'
  /** Attributes something to the person. */
  | 'namesUser'
  /** Attributes something to a tool or its output. */
  | 'namesOutput'
  /** Marks a thing as planned, an example, absent or removed. */
  | 'hypothetical'
  /** Tells how things used to be, or what replaced them. */
  | 'past'
  /** Changes a rule or a fact for good: "from now on", "no longer". */
  | 'revises'
  /** Makes a request of a question: "could you…?" */
  | 'requests'
  /** The model offers a course of action. */
  | 'proposes'
  /** Limits what it says to one occasion. */
  | 'once'
  /** Speaks of all cases, as a rule does and a task does not. */
  | 'general'
  /** Mentions or offers something in passing, and asks for nothing. */
  | 'offers'
  /** Declares how things are, as against setting a task or musing. */
  | 'declares'
  /** Says where a thing is. */
  | 'locates'
  /** Is aimed at an AI reader. */
  | 'addressesAgent';

/**
 * Lower-case regular expressions, one a line. They match whole words where the script has spaces, and
 * ignore accents. `^` opens a line, and ties all of it to the start of a clause. Elsewhere:
 *
 * | Sign | Matches |
 * |---|---|
 * | `$` | the end of a clause |
 * | `~` | the rest of a word, if any |
 * | `@` | any one word, path or piece of code |
 * | `…` | a few words of the same sentence, or none |
 *
 * The signs are bounded and `*` and `+` are not used, which keeps every match linear in the text.
 */
export type Phrases = string;

export interface Language {
  readonly code: LanguageCode;
  readonly script: Script;
  /** Function words, apart by white space. None may be a content word in English. */
  readonly stopWords: string;
  /** Words that tell this language from others of its script, apart by white space. */
  readonly markers: string;
  /** Its words that English phrases would misread. */
  readonly falseFriends?: Phrases;
  /** Words that may stand before an order at the start of a clause, such as "please". */
  readonly leadIns: Phrases;
  /** Shows a question that lacks its question mark. */
  readonly question: Phrases;
  /** Opens a reason, which is no part of the order beside it. */
  readonly reason: Phrases;
  /** Opens a consequence, which is judged apart from the fact before it. */
  readonly consequence: Phrases;
  /** Labels a statement as the story behind a rule. */
  readonly whyLabel: Phrases;
  /** A heading or lead-in that forbids each thing listed after it. */
  readonly opensBans: Phrases;
  readonly halts: {
    readonly distrust: Phrases;
    readonly stop: Phrases;
    readonly ban: Phrases;
    readonly advice: Phrases;
    /** A bare "no X", which is a rule among rules and a fact anywhere else. */
    readonly terse?: Phrases;
    /** Looks like a halt and is none. Blanked out before the others are tried. */
    readonly except: Phrases;
  };
  readonly cues: Readonly<Record<Cue, Phrases>>;
  /** Looks like the cue and is not. Blanked out before the cue is tried. */
  readonly except: Readonly<Partial<Record<Cue, Phrases>>>;
}
