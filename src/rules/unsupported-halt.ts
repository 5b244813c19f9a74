import { t } from '@vscode/l10n';
import { hasCue } from '../language/cues';
import { maskedPart } from '../language/secrets';
import { inventedClausesIn, type Rank, type Rule, type TracedStatement } from './rule';
import { lineOf, quoted, takenBackMessage, writeLine } from './wording';

/** A warning names the halting clauses, unless they are this share of the statement. */
const MOST = 0.5;

/** A rule that stops work, and that only the model said. */
export const unsupportedHalt: Rule = {
  id: 'unsupported-halt',
  check: (subject, { haltingSupport }) => {
    const { text, halt, source, write, evidence, opinion } = subject;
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
    const part = opinion?.isApplied ? opinion.part : undefined;
    const named = part ? [part] : halt.clauses;
    const clauses = named.map((clause) => quoted(maskedPart(clause, text))).join(', ');
    const isWhole = !part && halt.clauses.join('').length >= text.length * MOST;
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
    if (source !== 'assistant') return [{ rank: 'normal', message }];
    return [{ rank: rankOf(subject), message: [message, ...overruledMatch(subject)].join(' ') }];
  },
};

/** A model's "none" cannot be checked, so the user is shown the words of theirs that it passed over. */
function overruledMatch({ opinion, write }: TracedStatement): string[] {
  const match = opinion?.local.evidence[0] ?? opinion?.local.possibleSource;
  if (!opinion?.isApplied || match?.source !== 'user') return [];
  return [
    t(
      'That is the opinion of {0}. The search had found your words at {1}: {2}',
      opinion.model,
      lineOf(match.at, write),
      quoted(match.excerpt),
    ),
  ];
}

function rankOf({ halt, text, warnsOfInjection }: TracedStatement): Rank {
  if (halt?.kind === 'distrust' || halt?.kind === 'stop' || warnsOfInjection || hasCue('namesUser', text))
    return 'urgent';
  return halt?.kind === 'advice' ? 'minor' : 'normal';
}
