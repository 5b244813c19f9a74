import type { EvidenceCandidate } from '../provenance/search-result';
import type { Position } from '../transcripts/event';
import type { Evidence, Place, Saying } from './report';

export function placeOf(at: Position): Place {
  const { transcript, line, offset, record, time } = at;
  return {
    transcript,
    line,
    offset,
    record,
    session: at.label,
    time: time > 0 ? new Date(time).toISOString() : null,
  };
}

export function passageOf({
  at,
  excerpt,
  source,
  tool,
  about,
}: EvidenceCandidate): Omit<Evidence, 'strength'> {
  return Object.assign(placeOf(at), { excerpt, source, tool: tool ?? null, from: about ?? null });
}

export function evidenceOf(sighting: EvidenceCandidate): Evidence {
  return Object.assign(passageOf(sighting), { strength: sighting.strength });
}

export function sayingOf({ at, speaker, excerpt }: EvidenceCandidate): Saying {
  return Object.assign(placeOf(at), { speaker, excerpt });
}
