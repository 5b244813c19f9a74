import { isQuestion } from '../../language/sentences';
import { searchPrompts, type UntracedStatement } from '../../provenance/prompt-search';
import type { EvidenceCandidate } from '../../provenance/search-result';
import type { Gap } from '../../transcripts/event';
import { stampAt } from '../../transcripts/stamp';
import type { Memory } from '../memory-reading';

/** Looks statements up in the client's prompt history. Only prompts older than the file count, so results can be cached. */
export class PromptMatches {
  #known = new Map<string, EvidenceCandidate[]>();
  gaps: readonly Gap[] = [];

  /** For each statement, the prompts that say it, best first. */
  find(
    statements: readonly UntracedStatement[],
    { locations, credentials }: Pick<Memory, 'locations' | 'credentials'>,
  ): EvidenceCandidate[][] {
    const files = locations.promptFiles
      .map((path) => `${path} ${stampAt(path)}`)
      .concat(credentials)
      .join();
    const keyOf = ({ text, before }: UntracedStatement): string => `${files}\0${before}\0${text}`;
    const missing = statements.filter((statement) => !this.#known.has(keyOf(statement)));
    if (missing.length > 0) {
      const { prompts, gaps } = locations.prompts();
      // A weak match or a question proves nothing without the conversation around it.
      const found = searchPrompts(prompts.length > 0 ? missing : [], prompts, credentials).map(
        ({ support }) =>
          support.filter(({ strength, excerpt }) => strength !== 'likely' && !isQuestion(excerpt)),
      );
      missing.forEach((statement, at) => this.#known.set(keyOf(statement), found[at] ?? []));
      this.gaps = gaps;
    }
    const answers = statements.map((one) => [keyOf(one), this.#known.get(keyOf(one)) ?? []] as const);
    this.#known = new Map(answers);
    return answers.map(([, candidates]) => candidates);
  }
}
