import { t } from '@vscode/l10n';
import { masked } from '../language/secrets';
import { shownOrigin } from '../language/shown-names';
import type { EvidenceCandidate } from '../provenance/search-result';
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

/** Which tool returned a passage, and from where. */
export function toolLabel({ tool, about }: Pick<EvidenceCandidate, 'tool' | 'about'>): string {
  return `${tool ?? t('a tool')}${about ? ` (${quoted(shownOrigin(about)).slice(1, -1)})` : ''}`;
}
