import type { Conversation } from '../../audit/conversation';
import type { Place } from '../../audit/report';
import type { OnProgress, Scope } from '../../audit/request';
import type { Selection, Spread } from '../../audit/spread';
import type { TextTrace } from '../../audit/text-trace';
import type { LookRequest } from '../../review/inspector';
import type { Inspection } from './inspection';
import { listMemory, type ListedFile } from './listing';
import { Packer, type Parcel } from './parcel';

export class ReadingJobs {
  readonly #packer = new Packer();

  constructor(private readonly inspection: Inspection) {}

  list(scope: Scope): ListedFile[] {
    return listMemory(scope);
  }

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

  trace(scope: Scope, text: string): TextTrace {
    return this.inspection.inspector.auditor.trace(scope, text);
  }

  spread(selection: Selection): Spread | undefined {
    const { report, inspector } = this.inspection;
    return report && inspector.auditor.spread(report, selection);
  }
}
