import { readFileSync } from 'node:fs';
import type { Conversation } from '../../audit/conversation';
import { reportOf, type Reading } from '../../audit/reading';
import type { Place } from '../../audit/report';
import type { OnProgress, Scope } from '../../audit/request';
import type { Selection, Spread } from '../../audit/spread';
import type { TextTrace } from '../../audit/text-trace';
import { cacheChoice } from '../../history/disk-cache';
import { masked } from '../../language/secrets';
import type { LookRequest } from '../../review/inspector';
import { helperScript } from '../../transcript/shared-jobs';
import type { Inspection } from './inspection';
import { Packer, type Parcel } from './parcel';

export class ReadingJobs {
  readonly #packer = new Packer();

  constructor(private readonly inspection: Inspection) {}

  async glance(request: LookRequest): Promise<Parcel | undefined> {
    const look = await this.inspection.glance(request);
    return look && this.#packer.pack(look);
  }

  async look(request: LookRequest, onProgress?: OnProgress): Promise<Parcel> {
    return this.#packer.pack(await this.inspection.look({ ...request, onProgress }));
  }

  whyLocated(scope: Scope): string[] {
    return this.inspection.inspector.auditor.whyLocated(scope);
  }

  conversation(place: Place, statementText: string): Conversation {
    return this.inspection.inspector.auditor.conversation(place, statementText);
  }

  /** Masked line by line, so that every record keeps its line number. */
  transcript(path: string): string {
    return readFileSync(path, 'utf8')
      .split('\n')
      .map((line) => masked(line))
      .join('\n');
  }

  /** This and `spread` read many sessions, so each runs in a thread of its own, which starts from the cache. */
  trace(request: LookRequest, text: string): TextTrace {
    // The stores name further sessions to search.
    this.#read(request);
    return this.inspection.inspector.auditor.trace({ ...request, helper: helperScript() }, text);
  }

  async spread(request: LookRequest, selection: Selection): Promise<Spread> {
    const { inspector } = this.inspection;
    const reading = this.#read({ ...request, isOneOff: true });
    // As an audit does, it goes on without a state folder that cannot be read.
    const report = await inspector
      .judge(reading, request)
      .catch(() => reportOf(reading, { ...request, kept: [] }));
    return inspector.auditor.spread(report, selection);
  }

  #read(request: LookRequest): Reading {
    const { inspector, stateDir } = this.inspection;
    return inspector.auditor
      .useCache(cacheChoice(stateDir, request.settings))
      .read({ ...request, watch: request.settings.watch });
  }
}
