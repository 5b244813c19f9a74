// The last step of an audit: which statements are no longer true.
import { isDeepStrictEqual } from 'node:util';
import type { CodeFacts } from '../../rules/code-facts';
import type { Cancellation } from '../../transcripts/jobs';
import type { Entry, Report } from '../report';
import type { Audited, FirstSeen } from './dated-notes';
import { withOutdated } from './findings';
import { proofsFor, type Proofs } from './proofs';

/** After git ended early, the editor waits this many times as long as the attempt took. */
const RETRY_FACTOR = 10;

/** Keeps the proofs between audits, so that the editor can show an audit first and gather them afterwards. */
export class OutdatedCheck {
  #last: { readonly scope: string; readonly proofs: Proofs } | undefined;
  #retryAt = 0;

  async gather(audited: Audited, jobs: Cancellation, known?: readonly CodeFacts[]): Promise<void> {
    const start = Date.now();
    const proofs = await proofsFor(audited, jobs, known);
    this.#last = { scope: scopeOf(audited), proofs };
    const hasFailed = !known && proofs.repositories.some(({ isComplete }) => !isComplete);
    if (hasFailed) this.#retryAt = Date.now() + RETRY_FACTOR * (Date.now() - start);
  }

  /** Gathers, and says whether that changed a finding. */
  async update(audited: Audited, jobs: Cancellation): Promise<boolean> {
    const old = this.#proofsOf(audited);
    await this.gather(audited, jobs, Date.now() < this.#retryAt ? old?.repositories : undefined);
    const fresh = this.#proofsOf(audited);
    if (old?.revision === fresh?.revision) return false;
    return !isDeepStrictEqual(withOutdated(audited, old), withOutdated(audited, fresh));
  }

  mark(audited: Audited): Report {
    return withOutdated(audited, this.#proofsOf(audited));
  }

  #proofsOf(audited: Audited): Proofs | undefined {
    return this.#last?.scope === scopeOf(audited) ? this.#last.proofs : undefined;
  }
}

function scopeOf({ memory: { locations } }: Audited): string {
  return JSON.stringify([locations.workspaces, locations.transcriptFolders]);
}

/** A file's date changes with every note in it. */
export function withFirstSeen(entry: Entry, times: FirstSeen | undefined): Entry {
  if (entry.written || !entry.modified) return entry;
  const time = entry.statements.reduce((first, { id }) => Math.min(first, times?.get(id) ?? first), Infinity);
  return time < Date.parse(entry.modified) ? { ...entry, firstSeen: new Date(time).toISOString() } : entry;
}
