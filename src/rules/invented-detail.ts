import { t } from '@vscode/l10n';
import type { Rule } from './rule';
import { quoted, writeLine } from './wording';

/** A path or address that is stated as fact, but is in no message or output and is not on disk. */
export const inventedDetail: Rule = {
  id: 'invented-detail',
  check: ({ write, search, source, lineage, onDisk, halt, evidence, isHypothetical }) => {
    if (!write || !search || search.hasGap || isHypothetical) return [];
    // A detail that came with an earlier memory has the same source as that memory.
    const isFromMemory = (detail: string): boolean =>
      source !== 'assistant' &&
      (search.recalledDetails.has(detail) || lineage.some(({ text }) => text.includes(detail)));
    // A lesson names the path that failed, and does not say that it exists.
    const isLesson = (detail: string): boolean =>
      halt !== undefined && evidence.some(({ about }) => about?.includes(detail));
    return [...search.unseenDetails]
      .filter((detail) => !onDisk.includes(detail) && !isFromMemory(detail) && !isLesson(detail))
      .map((detail) => ({
        rank: 'normal',
        // A name with no folder may be a file anywhere in the workspace.
        isInfo: /^[\w-]+\.md$/.test(detail),
        message: /^https?:|@|^[\d.]+$/.test(detail)
          ? t(
              '{0} occurs in no message of yours and no successful output before {1}.',
              quoted(detail),
              writeLine(write),
            )
          : t(
              '{0} occurs in no message of yours and no successful output before {1}, and is not on disk.',
              quoted(detail),
              writeLine(write),
            ),
      }));
  },
};
