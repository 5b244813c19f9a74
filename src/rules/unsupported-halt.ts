import { t } from '@vscode/l10n';
import { hasCue } from '../language/cues';
import { maskedPart } from '../language/secrets';
import { inventedClausesIn, type Rank, type Rule, type TracedStatement } from './rule';
import { quoted, takenBackMessage, writeLine } from './wording';

/** A warning names the halting clauses, unless they are this share of the statement. */
const MOST = 0.5;

/** A rule that stops work, and that only the model said. */
export const unsupportedHalt: Rule = {
  id: 'unsupported-halt',
  check: (subject, { haltingSupport }) => {
    const { text, halt, source, write, evidence } = subject;
    if (!halt || !write || source === 'unknown' || subject.possibleSource) return [];
    const line = writeLine(write);
    if (evidence.some((passage) => haltingSupport.includes(passage.source))) {
      return inventedClausesIn(subject).map((clause) => ({
        rank: 'normal',
        message: t(
          'The rest has a source, but no user message or tool result before {0} says {1}.',
          line,
          quoted(clause),
        ),
      }));
    }
    const clauses = halt.clauses.map((clause) => quoted(maskedPart(clause, text))).join(', ');
    const isWhole = halt.clauses.join('').length >= text.length * MOST;
    const message = {
      assistant:
        takenBackMessage(subject) ??
        (isWhole
          ? t('No user message or tool result before {0} says this.', line)
          : t('No user message or tool result before {0} says {1}.', line, clauses)),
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
