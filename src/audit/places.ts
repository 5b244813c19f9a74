import { agentOf } from '../agents/registry';
import { memoized } from '../language/memoized';
import type { EvidenceCandidate } from '../provenance/search-result';
import type { Position } from '../transcripts/event';
import type { Evidence, Place, SpokenPassage } from './report';

const agentIdOf = memoized((transcript) => agentOf(transcript)?.id ?? null);

export function placeOf(at: Position): Place {
  const { transcript, line, offset, record, time } = at;
  return {
    agent: agentIdOf(transcript),
    transcript,
    line,
    offset,
    record,
    session: at.label,
    time: time > 0 ? new Date(time).toISOString() : null,
    ...(at.isInferred && { background: true }),
  };
}

export function passageOf({
  at,
  excerpt,
  answers,
  source,
  tool,
  about,
}: EvidenceCandidate): Omit<Evidence, 'strength'> {
  return Object.assign(placeOf(at), {
    excerpt,
    answers: answers ?? null,
    source,
    tool: tool ?? null,
    from: about ?? null,
  });
}

export function evidenceOf(evidence: EvidenceCandidate): Evidence {
  return Object.assign(passageOf(evidence), { strength: evidence.strength });
}

export function spokenPassageOf({ at, speaker, excerpt }: EvidenceCandidate): SpokenPassage {
  return Object.assign(placeOf(at), { speaker, excerpt });
}
