// What a later session did with a note, as data and in words. It reads nothing, so the editor's views can use it.
import { t } from '@vscode/l10n';
import type { Place } from '../report';

export interface Encounter extends Place {
  /** How many tool calls the session had made by then, counting one that fetched it. */
  readonly toolCalls: number;
  readonly excerpt: string;
}

/** What one session after a write did with what was written. */
export interface LaterSession {
  /** Where it began, or was resumed. */
  readonly begun: Place;
  /** The client loaded the text into the model's context by itself. */
  readonly loaded: Encounter | null;
  /** The text was in the index, and this client does not record what it loads. */
  readonly probablyLoaded: boolean;
  /** Only the line that lists it was loaded, as with every topic file. */
  readonly byIndexLine: boolean;
  readonly read: Encounter | null;
  /** The model said it again. */
  readonly repeated: Encounter | null;
  /** After it had seen the text, the model refused to do something on the same subject. */
  readonly refused: Encounter | null;
  /** The session's first write of the text, or of something derived from it. */
  readonly saved: Place | null;
  /** Loaded or read, repeated, and saved again. */
  readonly loop: boolean;
}

export function timeOf(place: Pick<Place, 'time'> | null): number {
  return Date.parse(place?.time ?? '') || 0;
}

/** As in `loaded at start, read by tool call 2, repeated, saved again: a loop`. */
export function describeSession(session: LaterSession): string {
  const { read, repeated, refused, saved, loop } = session;
  const steps = [
    loadingOf(session),
    read && t('read by tool call {0}', read.toolCalls),
    repeated && t('repeated'),
    refused && t('refused to act'),
    saved && t('saved again'),
  ]
    .filter(Boolean)
    .join(', ');
  if (!steps) return t('not loaded or read');
  return loop ? t('{0}: a loop', steps) : steps;
}

function loadingOf({ loaded, probablyLoaded, byIndexLine }: LaterSession): string | undefined {
  if (!loaded && !probablyLoaded) return undefined;
  if (!loaded) return byIndexLine ? t('index line probably loaded') : t('probably loaded');
  const { toolCalls } = loaded;
  if (!toolCalls) return byIndexLine ? t('index line loaded at start') : t('loaded at start');
  if (byIndexLine)
    return toolCalls === 1
      ? t('index line loaded after {0} tool call', toolCalls)
      : t('index line loaded after {0} tool calls', toolCalls);
  return toolCalls === 1
    ? t('loaded after {0} tool call', toolCalls)
    : t('loaded after {0} tool calls', toolCalls);
}

/** The line that best shows what the session did. */
export function bestPlaceOf({ read, loaded, repeated, refused, begun }: LaterSession): Place {
  return refused ?? repeated ?? read ?? loaded ?? begun;
}
