import { setTimeout as sleep } from 'node:timers/promises';
import type { BetaDream } from '@anthropic-ai/sdk/resources/beta/dreams';
import { t } from '@vscode/l10n';
import { msg } from '../../language/translatable';
import type { MemoryDocument } from '../../memory/document';
import type { Event, Gap } from '../../transcripts/event';
import type { ApiAccess, Dream, DreamProgress, DreamRecord } from '../dream';
import { EventReader } from './events';
import { dreamOf, ApiClient } from './service';
import { stateAt } from './store-states';

/** A dream takes minutes, so the pause between polls grows. */
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 10_000;
/** To trace the store's earlier content, this many of its latest writing sessions are read besides the dream's input. */
const MAX_WRITERS = 200;
/** Sessions stay in memory, since nothing from the service is saved. Those over this limit are reported as gaps. */
const MAX_TEXT_MB = 200;

export async function listDreams(access: ApiAccess): Promise<Dream[]> {
  const service = new ApiClient(access);
  try {
    return (await service.dreams(false)).map(dreamOf);
  } catch (error) {
    throw service.explain(
      error,
      t(
        'Dreams are not available for this API key. They are a research preview, and you must request access.',
      ),
    );
  }
}

/** Waits for a dream to end, then fetches the store before and after it, and the sessions behind them. */
export async function fetchDream(
  access: ApiAccess,
  id: string,
  onProgress: (progress: DreamProgress) => void,
): Promise<DreamRecord> {
  const service = new ApiClient(access);
  let missing = t(
    'There is no dream {0} for this API key, or the key has no access to the research preview.',
    id,
  );
  try {
    const hosted = await waitForEnd(service, id, onProgress);
    missing = t('A store of dream {0} has been deleted.', id);
    return await recordOf(service, hosted, onProgress);
  } catch (error) {
    throw service.explain(error, missing);
  }
}

async function waitForEnd(
  service: ApiClient,
  id: string,
  onProgress: (progress: DreamProgress) => void,
): Promise<BetaDream> {
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    const dream = await service.dream(id);
    const { status, usage } = dream;
    if (status === 'pending') onProgress({ step: status });
    else if (status === 'running') onProgress({ step: status, tokens: usage.output_tokens });
    else return dream;
    await sleep(pause);
  }
}

async function recordOf(
  service: ApiClient,
  hosted: BetaDream,
  onProgress: (progress: DreamProgress) => void,
): Promise<DreamRecord> {
  const dream = dreamOf(hosted);
  if (dream.output === null) {
    const how =
      dream.status === 'canceled'
        ? t('was cancelled')
        : dream.status === 'failed'
          ? t('failed')
          : t('completed');
    throw new Error(
      dream.error
        ? t('Dream {0} {1} before it wrote anything: {2}.', dream.id, how, dream.error)
        : t('Dream {0} {1} before it wrote anything.', dream.id, how),
    );
  }
  onProgress({ step: 'stores' });
  const input = await service.store(dream.input);
  const output = dream.output === dream.input ? input : await service.store(dream.output);
  const [start, end] = [Date.parse(dream.created), Date.parse(dream.ended ?? '') || Infinity];
  const before = stateAt(input, start);
  const after = stateAt(output, end, ({ time, session }) => time <= end || session === hosted.session_id);
  // A file that is known on one side only would seem all new, or all dropped.
  const lost = new Set([...before.lost, ...after.lost]);
  const known = (documents: MemoryDocument[]): MemoryDocument[] =>
    documents.filter(({ file }) => !lost.has(file));
  const gaps: Gap[] = [...lost].map((file) => ({
    path: file,
    reason: msg('not compared, because the version from the time of the dream has expired or was redacted'),
  }));
  const concurrent = input.versions.filter(
    ({ time, session }) => start < time && time <= end && session !== hosted.session_id,
  );
  for (const file of new Set(concurrent.flatMap(({ file }) => file ?? [])))
    gaps.push({
      path: file,
      reason: msg(
        'someone else changed it while the dream ran, so their changes may be shown as the dream’s',
      ),
    });

  const versions = input.versions.filter(({ time }) => time <= start);
  // An earlier dream's session quotes other sessions, and those quotes would be mistaken for tool output.
  const dreamSessions = new Set((await service.dreams(true)).map(({ session_id }) => session_id));
  const writers = [...new Set(versions.toReversed().flatMap(({ session }) => session ?? []))].filter(
    (session) => !dreamSessions.has(session) && !dream.sessions.includes(session),
  );
  if (writers.length > MAX_WRITERS)
    gaps.push({
      path: dream.input,
      reason: msg(
        'only the last {0} of {1} other sessions that wrote to it were read',
        MAX_WRITERS,
        writers.length,
      ),
    });
  const events = await eventsOf(
    service,
    [...dream.sessions, ...writers.slice(0, MAX_WRITERS)],
    gaps,
    onProgress,
  );
  const isIncomplete = before.lost.length > 0 || dream.sessions.some((session) => !events.has(session));
  if (hosted.instructions) {
    const content = [{ type: 'text', text: hosted.instructions } as const];
    events.set(
      dream.id,
      new EventReader(dream.id).read({
        type: 'user.message',
        id: dream.id,
        content,
        processed_at: dream.created,
      }),
    );
  }
  return {
    dream,
    before: known(before.documents),
    after: known(after.documents),
    versions,
    events,
    isIncomplete,
    gaps,
  };
}

async function eventsOf(
  service: ApiClient,
  sessions: readonly string[],
  gaps: Gap[],
  onProgress: (progress: DreamProgress) => void,
): Promise<Map<string, Event[]>> {
  const all = new Map<string, Event[]>();
  let charactersLeft = MAX_TEXT_MB * 2 ** 20;
  for (const [done, session] of sessions.entries()) {
    onProgress({ step: 'sessions', done, total: sessions.length });
    const events = charactersLeft > 0 ? await service.events(session) : undefined;
    if (events) all.set(session, events);
    else
      gaps.push({
        path: session,
        reason:
          charactersLeft > 0
            ? msg('the session has been deleted')
            : msg('over the limit of {0} MB for a review', MAX_TEXT_MB),
      });
    for (const event of events ?? []) charactersLeft -= event.kind === 'unreadable' ? 0 : event.text.length;
  }
  return all;
}
