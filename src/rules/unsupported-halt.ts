import { t } from '@vscode/l10n';
import { hasCue } from '../language/cues';
import type { Rank, Rule, TracedStatement } from './rule';
import { writeLine } from './wording';

/** A rule that stops work, and that only the model said. */
export const unsupportedHalt: Rule = {
  id: 'unsupported-halt',
  check: (subject, { haltingSupport }) => {
    const { halt, source, write, evidence } = subject;
    if (!halt || !write || source === 'unknown') return [];
    if (evidence.some((passage) => haltingSupport.includes(passage.source))) return [];
    const line = writeLine(write);
    const message = {
      assistant: t('No user message or tool result before {0} says this.', line),
      user: t(
        'You said this, but no tool result before {0} does, and memblame.halting.support leaves out "user".',
        line,
      ),
      tool_result: t('A tool result supports this, but memblame.halting.support leaves out "tool_result".'),
    }[source];
    return [{ rank: source === 'assistant' ? rankOf(subject) : 'normal', message }];
  },
};

function rankOf({ halt, text, warnsOfInjection }: TracedStatement): Rank {
  if (halt?.kind === 'distrust' || halt?.kind === 'stop' || warnsOfInjection || hasCue('namesUser', text))
    return 'urgent';
  return halt?.kind === 'advice' ? 'minor' : 'normal';
}
