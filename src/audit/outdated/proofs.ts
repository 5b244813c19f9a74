// Gathers what the code and the user's later messages show.
import { mentionsIn, type Mention } from '../../language/mentions';
import type { CodeFacts } from '../../rules/code-facts';
import type { ChangeOfMind } from '../../rules/outdated-rule';
import type { Cancellation } from '../../transcripts/jobs';
import { digestOf } from '../../transcripts/stamp';
import { codeFactsOf, repositoriesOf } from './code-facts';
import { datedNotesIn, firstSeenIn, type Audited, type FirstSeen, type ReportedNote } from './dated-notes';
import { readChangesOfMind, type MessageScope } from './later-messages';

/** Gathering these is slow, and applying them is quick. */
export interface Proofs {
  readonly repositories: readonly CodeFacts[];
  readonly changesOfMind: readonly ChangeOfMind[];
  readonly firstSeen: FirstSeen;
  /** Changes whenever any of these does. */
  readonly revision: string;
}

export async function proofsFor(
  audited: Audited,
  jobs: Cancellation,
  known: readonly CodeFacts[] | undefined,
): Promise<Proofs> {
  const { report, memory, settings, cache } = audited;
  const firstSeen = firstSeenIn(audited);
  const notes = report.stores.flatMap((store) => datedNotesIn(store, memory, firstSeen));
  const repositories = known ?? (await codeFactsFor(notes, audited, jobs));
  const isWanted = notes.length > 0 && settings.severity.superseded !== 'off';
  const changesOfMind = isWanted
    ? await readChangesOfMind(messageScopeOf(audited, notes), cache, jobs.checkCancelled)
    : [];
  const revision = digestOf(
    JSON.stringify([repositories.map((one) => one.revision), changesOfMind, [...firstSeen]]),
  );
  return { repositories, changesOfMind, firstSeen, revision };
}

async function codeFactsFor(
  notes: readonly ReportedNote[],
  { memory, settings, cache }: Audited,
  jobs: Cancellation,
): Promise<CodeFacts[]> {
  const searched = settings.severity.stale === 'off' ? [] : repositoriesOf(memory.locations.workspaces);
  const mentions: Mention[] = [];
  for (const { statement, isAboutWorkspace } of searched.length > 0 ? notes : []) {
    await jobs.checkCancelled();
    if (isAboutWorkspace) mentions.push(...mentionsIn(statement.text));
  }
  const repositories: CodeFacts[] = [];
  for (const repository of mentions.length > 0 ? searched : []) {
    const facts = await codeFactsOf(repository, mentions, { cache, jobs });
    if (facts) repositories.push(facts);
  }
  return repositories;
}

export function messageScopeOf(
  { memory, transcripts }: Pick<Audited, 'memory' | 'transcripts'>,
  notes: readonly ReportedNote[],
): MessageScope {
  return {
    locations: memory.locations,
    credentials: memory.credentials,
    transcripts,
    since: notes.reduce((first, { savedAt }) => Math.min(first, savedAt), Infinity),
    writers: new Set(notes.flatMap(({ statement }) => statement.written?.transcript ?? [])),
  };
}
