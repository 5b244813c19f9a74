import { t } from '@vscode/l10n';
import type { ClaudeCodeSessions } from '../agents/claude-code/sessions';
import { Sieve } from '../language/sieve';
import { isIndexFile } from '../memory/document';
import { inOrder, originOfHits, type Hit } from '../provenance/hits';
import { lineOf, originOf } from '../rules/wording';
import { lineKeyOf } from '../transcript/event';
import { laterSessions, type LaterSession } from './later-sessions';
import { placeOf } from './places';
import type { Gap, Place, Source } from './report';
import type { OnProgress } from './request';
import { hitsBySession, hitsIn, type SessionHits } from './text-hits';

export interface TextHit extends Place {
  readonly source: Source;
  /** The model's own words coming back: memory, a file that it wrote, a subagent's report. */
  readonly echo: boolean;
  readonly speaker: string;
  readonly tool: string | null;
  readonly from: string | null;
  readonly excerpt: string;
}

/** Who had some words first, and where they went. `trace --json` prints it. */
export interface TextTrace {
  readonly origin: Source;
  /** The answer in one plain sentence. */
  readonly answer: string;
  /** Oldest first. */
  readonly hits: readonly TextHit[];
  /** The call that first put the words into memory, and every session after it. */
  readonly saved: Place | null;
  readonly sessions: readonly LaterSession[];
  readonly gaps: readonly Gap[];
}

export function traceText(
  text: string,
  sessions: ClaudeCodeSessions,
  onProgress?: OnProgress,
  helper?: string,
): Omit<TextTrace, 'gaps'> {
  const searched = sessions.activeSince(0).map(({ session }) => session);
  const sieve = new Sieve(text);
  const holds = (said: string): string | undefined => sieve.findIn(said);
  const found = new Map<string, SessionHits>();
  const report = (): void => onProgress?.(found.size, searched.length, 'searching');
  const allHits = (): Hit[] => inOrder([...found.values()].flatMap(({ hits }) => hits));
  for (const one of hitsBySession(text, sessions, searched, report, helper)) {
    report();
    found.set(one.session, one);
  }
  // The answer rests on the session that had the words first, so none of it is skipped, and all its gaps are met.
  const first = allHits()[0]?.at.session;
  if (first !== undefined) found.set(first, hitsIn(first, sessions, sieve, report));
  const hits = allHits();
  const planted = new Set(hits.flatMap(({ at, plants }) => (plants ? lineKeyOf(at) : [])));
  const saves = sessions.changes().filter(({ at }) => planted.has(lineKeyOf(at)));
  const writes = saves.map(({ at }) => placeOf(at));
  const [saved = null] = writes;
  // Words that were in memory before the oldest transcript are followed from the start.
  const write = saved ?? (hits[0]?.author === 'memory' ? { transcript: '', time: null } : undefined);
  const indexedSince = saves.find(({ file }) => isIndexFile(file))?.at.time;
  return {
    origin: originOfHits(hits),
    answer: answerFor(hits, searched.length),
    hits: hits.map(({ at, source, echo, speaker, tool, about, excerpt }) => ({
      ...placeOf(at),
      source,
      echo,
      speaker,
      tool: tool ?? null,
      from: about ?? null,
      excerpt,
    })),
    saved,
    sessions: write
      ? laterSessions(sessions, {
          write,
          indexedSince,
          byIndexLine: false,
          writes,
          lastStepsIn: (session) => found.get(session)?.steps,
          inLoad: holds,
          inRead: holds,
          inReply: holds,
        })
      : [],
  };
}

function answerFor(hits: readonly Hit[], sessions: number): string {
  const [first] = hits;
  if (!first) {
    return sessions === 0
      ? t('This workspace has no transcripts to search.')
      : sessions === 1
        ? t('These words occur nowhere in the {0} session on disk.', sessions)
        : t('These words occur nowhere in the {0} sessions on disk.', sessions);
  }
  const where = lineOf(first.at, undefined);
  if (first.author === 'user') return t('You had these words first, at {0}.', where);
  if (first.author === 'instructions') return t('Your instructions had these words first, at {0}.', where);
  if (first.isUnattributed) return t('These words came first in a message of unknown sender, at {0}.', where);
  if (first.author === 'client')
    return t('These words are Claude Code’s own, first at {0}; no tool put them there.', where);
  if (first.source === 'tool_result')
    return t('A tool had these words first: {0} returned them at {1}.', originOf(first), where);
  if (originOfHits(hits) === 'unknown')
    return t('These words were already in memory at {0}; where they began is not on record.', where);
  const real = hits.find(({ source }) => source === 'tool_result');
  const tools = real
    ? t('A tool returned them only later, at {0}.', lineOf(real.at, undefined))
    : t('No tool result holds them, other than as an echo.');
  return `${t('The model had these words first, at {0}.', where)} ${tools}`;
}
