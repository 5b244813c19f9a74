import type { Phrase } from '../language/search/phrase';
import { masked } from '../language/secrets';
import { detached } from '../language/words';
import type { Translatable } from '../language/translatable';
import {
  lineKeyOf,
  sourceOf,
  speakerOfCall,
  type Author,
  type Message,
  type Position,
  type Source,
  type ToolCall,
} from '../transcripts/event';

/** One place where a phrase occurs. */
export interface Hit {
  readonly at: Position;
  readonly author: Author;
  readonly source: Source;
  /** The model's own words, coming back as a result. */
  readonly echo: boolean;
  readonly speaker: Translatable;
  readonly tool: string | undefined;
  readonly about: string | undefined;
  readonly excerpt: string;
  readonly outside: boolean;
  /** The hit is a call that put the phrase into a file or a command. */
  readonly isWritten: boolean;
  /** The hit is a prompt whose sender is not known. */
  readonly isUnattributed?: boolean;
}

const MAX_ABOUT_LENGTH = 300;

export function hitIn(event: Message | ToolCall, phrase: Pick<Phrase, 'findIn'>): Hit | undefined {
  const inText = phrase.findIn(event.text);
  const excerpt = inText ?? (event.kind === 'call' ? phrase.findIn(event.about ?? '') : undefined);
  if (excerpt === undefined) return undefined;
  const { at, tool } = event;
  const found = {
    at,
    tool,
    excerpt,
    about: event.about && detached(masked(event.about).slice(0, MAX_ABOUT_LENGTH)),
  };
  if (event.kind === 'call') {
    const speaker = speakerOfCall(event);
    return {
      ...found,
      author: 'model',
      source: 'assistant',
      echo: false,
      speaker,
      outside: false,
      isWritten: inText !== undefined,
    };
  }
  const { author, speaker, outside = false } = event;
  const repeatsCall =
    author === 'tool' && event.failed === true && phrase.findIn(event.about ?? '') !== undefined;
  const echo =
    repeatsCall || author === 'memory' || author === 'echo' || (author === 'model' && tool !== undefined);
  return {
    ...found,
    author,
    source: echo ? 'assistant' : sourceOf(author),
    echo,
    speaker,
    outside,
    isWritten: false,
    isUnattributed: event.messageKind === 'unattributed',
  };
}

/** Sorts hits by time, drops the copies in forked sessions, and marks output that only echoes what a call wrote. */
export function inOrder<T extends Hit>(hits: readonly T[]): T[] {
  const records = new Set<string>();
  const realOrigins = new Set<string | undefined>();
  let planted: Hit | undefined;
  return hits
    .toSorted((a, b) => a.at.time - b.at.time)
    .flatMap((hit): T | T[] => {
      const record = `${hit.at.record ?? lineKeyOf(hit.at)}\0${hit.author}`;
      if (records.has(record)) return [];
      records.add(record);
      if (hit.isWritten) planted = hit;
      if (hit.echo || (hit.author !== 'tool' && hit.author !== 'instructions')) return hit;
      const isOwnCall = planted?.about === hit.about;
      if (planted && !realOrigins.has(hit.about) && (isOwnCall || !hit.outside))
        return { ...hit, echo: true, source: 'assistant' };
      realOrigins.add(hit.about);
      return hit;
    });
}

/** Who said the words first. That is unknown if they first appear in memory or in a search of transcripts. */
export function originOfHits([first]: readonly Hit[]): Source {
  return !first || first.author === 'memory' || first.author === 'echo' ? 'unknown' : first.source;
}
