import type { Conversation } from '../../audit/conversation';
import type { Place } from '../../audit/report';
import type { Scope } from '../../audit/request';
import type { Selection, Spread } from '../../audit/spread';
import type { TextTrace } from '../../audit/text-trace';
import type { LookRequest } from '../../review/inspector';
import type { Inspection, Look } from './inspection';

export class ReadingJobs {
  constructor(private readonly inspection: Inspection) {}

  look(request: LookRequest): Promise<Look> {
    return this.inspection.look(request);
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
