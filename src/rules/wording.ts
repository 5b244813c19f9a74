import { t } from '@vscode/l10n';
import { masked } from '../language/secrets';
import { shownOrigin } from '../language/shown-names';
import type { EvidenceCandidate } from '../provenance/search-result';
import type { Trace } from '../provenance/trace';
import type { Position } from '../transcripts/event';

const MAX_QUOTED_LENGTH = 90;

export function quoted(text: string): string {
  const line = masked(text).replace(/\s+/g, ' ');
  return `“${line.length > MAX_QUOTED_LENGTH ? `${line.slice(0, MAX_QUOTED_LENGTH)}…` : line}”`;
}

/** `transcript line 412`, or `3f2a91c0:412` for a line of another transcript than the write's. */
export function lineOf(at: Position, write: Position | undefined): string {
  return at.transcript === write?.transcript ? t('transcript line {0}', at.line) : `${at.label}:${at.line}`;
}

/** Names the session too, because a bare number would be mistaken for a line of the memory file. */
export function writeLine(write: Position): string {
  return t('line {0} of session {1}', write.line, write.label);
}

/** For a rule that the user gave, and withdrew before it was saved. */
export function takenBackMessage({ search, write }: Trace): string | undefined {
  const { at, text = '' } = search?.takenBack ?? {};
  return at && t('You took this back at {0}, before it was saved: {1}', lineOf(at, write), quoted(text));
}

/** Which tool returned a passage, and from where. */
export function toolLabel({ tool, about }: Pick<EvidenceCandidate, 'tool' | 'about'>): string {
  return `${tool ?? t('a tool')}${about ? ` (${quoted(shownOrigin(about)).slice(1, -1)})` : ''}`;
}
