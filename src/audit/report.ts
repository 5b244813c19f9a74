// The result of an audit, as plain data. `list --json` prints it, so fields may be added but never removed.
import type { FileLine } from '../agents/notes';
import type { HaltKind } from '../language/halting';
import type { Translatable } from '../language/translatable';
import type { EntryKind } from '../memory/entries';
import type { IndexLoad } from '../memory/index-load';
import type { StatementKind } from '../memory/statements';
import type { Strength } from '../provenance/strength';
import type { Doubt } from '../provenance/trace';
import type { Basis, Opinion } from '../rules/provenance';
import type { Finding } from '../rules/rule';
import type { Gap, Source } from '../transcripts/event';

export type { Basis, Doubt, Finding, Gap, Source, Strength };

export interface Report {
  readonly version: 1;
  /** Those that exist, and one that is gone if it held a locked entry. */
  readonly stores: readonly Store[];
  readonly gaps: readonly Gap[];
  /** Every folder where a store could be, whether or not one is there yet. */
  readonly looked: readonly string[];
  /** The folders whose transcripts may explain a write. */
  readonly transcriptFolders: readonly string[];
  /** Whether a setting that moves memory was followed, and why. */
  readonly notices: readonly string[];
  /** Why no memory was found; empty if some was. */
  readonly likelyCauses: readonly string[];
}

export interface Store {
  /** The id of the agent that loads it, such as `claude-code`. Instruction files may be loaded by others too. */
  readonly agent: string;
  readonly path: string;
  /** A short name, such as `shop` or `reviewer (subagent)`. */
  readonly label: Translatable;
  /** `instructions` are the other files that an agent loads, such as CLAUDE.md. People write those too. */
  readonly kind: 'memory' | 'instructions';
  readonly entries: readonly Entry[];
  /** How much of its index the agent loads; missing if it has none, or the agent has no limit. */
  readonly index?: IndexLoad & { readonly file: string };
  /** The findings that belong to no statement. */
  readonly findings: readonly (Finding & {
    readonly file: string;
    readonly line: number;
    /** For `lock-broken`: the title of the section, or null for a whole file. */
    readonly section?: string | null;
  })[];
}

export interface Entry {
  /** Relative to the store, with `/`. */
  readonly file: string;
  readonly kind: EntryKind;
  readonly title: string;
  readonly line: number;
  readonly endLine: number;
  /** Changes whenever its text does. */
  readonly hash: string;
  readonly description: string | null;
  readonly type: string | null;
  /** When its file was last saved, in ISO form. */
  readonly modified: string | null;
  /** Set if no write is on record, and some of its text is known to be older than `modified`. */
  readonly firstSeen?: string;
  /** The write and the source of its first statement that has either. Others may have another source. */
  readonly written: Place | null;
  readonly source: Source;
  /** The sources of its statements, each once. A description, and a rule's reason and application, are left out. */
  readonly sources: readonly Source[];
  /** The user locked it. If that has changed, it has a `lock-broken` finding. */
  readonly locked: boolean;
  readonly statements: readonly Statement[];
}

export interface Statement {
  /** Stays the same while its store, file and text do. */
  readonly id: string;
  readonly kind: StatementKind;
  readonly line: number;
  readonly endLine: number;
  readonly text: string;
  /** For a list item: the heading or lead-in that makes it a ban, such as `Do not use`. */
  readonly bannedBy?: string;
  readonly halting: boolean;
  readonly haltKind: HaltKind | null;
  /** Only its halting clauses. */
  readonly orders: readonly string[];
  /** The files of the store that a line of the index links to. */
  readonly links: readonly string[];
  readonly written: Place | null;
  /** It has had a small edit since its write. Its source and findings are those of the words that were written. */
  readonly edited: boolean;
  /** Its text before that edit; null if it is not edited. */
  readonly original: string | null;
  readonly source: Source;
  readonly doubt: Doubt | null;
  /** Where the information on its source comes from; null if there is none. */
  readonly basis: Basis | null;
  /** One plain sentence on how the source was decided. */
  readonly explanation: string;
  /** Best first. */
  readonly evidence: readonly Evidence[];
  /** What came before the write; null with no write. */
  readonly searched: Searched | null;
  /** The earlier statements that it took its source from, nearest first. */
  readonly lineage: readonly Ancestor[];
  /** What the user's own model answered, if it was asked. `source` and `evidence` already take it into account. */
  readonly opinion: SecondOpinion | null;
  readonly findings: readonly Finding[];
  /** The user chose to keep this text, so its findings are left out. */
  readonly kept: boolean;
  /** If the agent keeps this note in several places: all of them, with the main one first. */
  readonly copies?: readonly FileLine[];
  /** Set on each of those copies but the main one. */
  readonly isCopy?: true;
  /** In a store that serves all projects: the folder of the other project that it was learned in. */
  readonly learnedIn?: string;
}

export interface SecondOpinion {
  readonly model: string;
  readonly time: string;
  readonly verdict: Opinion['verdict'];
  /** For `supported`: the sentences that the model quoted, as the transcript has them. */
  readonly quote: string | null;
  /** For `unsupported`: the part of the statement that has no support, if the model named one. */
  readonly unsupportedPart: string | null;
  /** False if the model was unsure, or was not shown every place where the source may be. */
  readonly applied: boolean;
  /** The source without this opinion. */
  readonly localSource: Source;
  /** How many more warnings the statement would have without this opinion. Missing if none. */
  readonly liftedWarnings?: number;
  /** One or two plain sentences, with the model's name and the quotation. */
  readonly message: string;
}

export interface Place {
  /** The id of the agent that wrote the transcript; null for a dream's session. */
  readonly agent: string | null;
  /** Absolute. */
  readonly transcript: string;
  /** 1-based, as `sed -n` counts. */
  readonly line: number;
  /** The byte at which that line starts. */
  readonly offset: number;
  /** The record's own id, which finds it again if the transcript is rewritten. */
  readonly record: string | null;
  /** A few characters of the session's or subagent's id, as in `3f2a91c0:412`. */
  readonly session: string;
  readonly time: string | null;
  /** Set on a background job's write, which no transcript shows. The place is the end of what the job read. */
  readonly background?: true;
}

export interface Evidence extends Place {
  readonly excerpt: string;
  /** For a short reply such as "yes": the question or proposal that it answers. */
  readonly answers: string | null;
  readonly source: Source;
  readonly strength: Strength;
  /** The tool that returned it, and the file, command or address that it was given. */
  readonly tool: string | null;
  readonly from: string | null;
}

export interface Searched {
  readonly userMessages: number;
  readonly toolResults: number;
  readonly transcripts: number;
  /** The passages that came closest without supporting it. */
  readonly nearest: readonly Omit<Evidence, 'strength'>[];
  /** For a rule with no source: a passage that may be the rule in other words. It then gets no warning. */
  readonly possibleSource: Omit<Evidence, 'strength'> | null;
  /** Where the model said it before saving it, if it did. */
  readonly firstSaid: SpokenPassage | null;
  /** The summaries and subagents' reports that carried it to the write, oldest first. */
  readonly relays: readonly SpokenPassage[];
}

export interface SpokenPassage extends Place {
  readonly speaker: Translatable;
  readonly excerpt: string;
}

export interface Ancestor {
  /** Null for a notes or instruction file outside memory; `file` is then its path. */
  readonly store: string | null;
  readonly file: string;
  readonly text: string;
  readonly written: Place | null;
  /** Its current line; null if it has since been deleted or reworded. */
  readonly line: number | null;
}
