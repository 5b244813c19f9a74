import { existsSync } from 'node:fs';
import { textAt } from '../transcripts/disk';
import { stampAt } from '../transcripts/stamp';

/** The rules read the workspace only through this. It records its answers, so that a cached judgement can be checked. */
export class DiskFacts {
  /** By path: whether it exists, and the stamp of a file that was read. */
  readonly answers = { exists: new Map<string, boolean>(), stamps: new Map<string, string>() };

  exists(path: string): boolean {
    const answer = this.answers.exists.get(path) ?? existsSync(path);
    this.answers.exists.set(path, answer);
    return answer;
  }

  text(path: string): string | undefined {
    this.answers.stamps.set(path, stampAt(path));
    return textAt(path);
  }
}

export function areStillTrue({ exists, stamps }: DiskFacts['answers']): boolean {
  return (
    [...exists].every(([path, answer]) => existsSync(path) === answer) &&
    [...stamps].every(([path, stamp]) => stampAt(path) === stamp)
  );
}
