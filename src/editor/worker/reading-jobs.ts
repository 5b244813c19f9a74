import { readFileSync } from 'node:fs';
import { locate, sessionOf } from '../../agents/registry';
import { conversationAt, type Conversation } from '../../audit/follow/conversation';
import { spreadOf, type SelectedStatements, type Spread } from '../../audit/follow/spread';
import { traceText, type TextTrace } from '../../audit/follow/text-trace';
import { audit } from '../../audit/pipeline';
import type { Place } from '../../audit/report';
import type { AuditRequest, Scope } from '../../audit/request';
import { usageOf, type Usage } from '../../audit/usage/usage';
import { causesOf, type Cause } from '../../audit/why/causes';
import { maskedWith } from '../../language/secrets';
import { JobRunner, jobWorkerScript } from '../../transcripts/jobs';
import { listMemory, type ListedFile } from './listing';
import { Packer, type AuditDelta } from './audit-delta';
import type { Supervision } from './protocol';
import type { WindowState } from './window-state';

export class ReadingJobs {
  readonly #packer = new Packer();

  constructor(private readonly window: WindowState) {}

  list(scope: Scope): ListedFile[] {
    return listMemory(scope);
  }

  /** An audit starts no more threads, which leaves the other cores to the editor. */
  async audit(request: AuditRequest, supervision?: Supervision): Promise<AuditDelta> {
    return this.#packer.pack(await this.window.runAudit({ ...request, ...supervision }));
  }

  whyLocated(scope: Scope): string[] {
    return locate({ ...this.window.context.machine, ...scope }).explain();
  }

  why(question: string): Cause[] {
    return this.window.audit ? causesOf(question, this.window.audit) : [];
  }

  conversation(place: Place, statementText: string): Promise<Conversation> {
    const memory = this.window.audit?.memory;
    return conversationAt(place, statementText, memory?.locations.stores ?? [], memory?.credentials);
  }

  sessionsOf(transcripts: string[]): string[] {
    return transcripts.map(sessionOf);
  }

  /** Masks secrets line by line, so that every record keeps its line number. */
  transcript(path: string): string {
    return readFileSync(path, 'utf8')
      .split('\n')
      .map((line) => maskedWith(line, this.window.audit?.memory.credentials ?? []))
      .join('\n');
  }

  /** This, `spread` and `usage` read many sessions, so each runs in a thread of its own, which starts from the cache. */
  trace(request: AuditRequest, text: string): Promise<TextTrace> {
    return traceText(text, { ...request, workerScript: jobWorkerScript() }, this.window.context);
  }

  async spread(request: AuditRequest, selection: SelectedStatements): Promise<Spread> {
    return spreadOf(await audit({ ...request, mayRecord: false }, this.window.context), selection);
  }

  async usage(request: AuditRequest, since: Date | undefined): Promise<Usage> {
    const audited = await audit({ ...request, mayRecord: false }, this.window.context);
    const jobs = new JobRunner({ workerScript: jobWorkerScript() });
    return usageOf(audited, { since, jobs, state: this.window.state });
  }
}
