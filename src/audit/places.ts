import type { Sighting } from '../provenance/search-result';
import type { Position } from '../transcript/event';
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

export function passageOf({ at, excerpt, source, tool, about }: Sighting): Omit<Evidence, 'strength'> {
  return Object.assign(placeOf(at), { excerpt, source, tool: tool ?? null, from: about ?? null });
}

export function evidenceOf(sighting: Sighting): Evidence {
  return Object.assign(passageOf(sighting), { strength: sighting.strength });
}

export function sayingOf({ at, speaker, excerpt }: Sighting): Saying {
  return Object.assign(placeOf(at), { speaker, excerpt });
}
