import { visible } from '../audit/summary';
import { plural } from '../language/plural';
import { masked } from '../language/secrets';
import { urgencyOf } from '../rules/rule';
import type { Warning } from './guard-verdict';

/** The client shows the reason in a small dialog, above the write itself. */
const MAX_SHOWN = 3;
const MAX_QUOTED_LENGTH = 160;

/** The warnings as plain text, most urgent first. Quoted text stays on one line, so that it cannot pass for Memblame's. */
export function reasonFor(warnings: readonly Warning[]): string {
  const lines = warnings
    .toSorted((a, b) => urgencyOf(a) - urgencyOf(b))
    .slice(0, MAX_SHOWN)
    .map(({ file, line, text: whole, message, rule }) => {
      const text = masked(whole);
      const quoted =
        text.length > MAX_QUOTED_LENGTH
          ? `${text.slice(0, MAX_QUOTED_LENGTH).replace(/\p{Cs}$/u, '')}…`
          : text;
      return visible(`${file}:${line} “${quoted}” ${message} [${rule}]`.replace(/[ \t\r\n]+/g, ' '));
    });
  const more = warnings.length > MAX_SHOWN ? [`And ${warnings.length - MAX_SHOWN} more.`] : [];
  return [
    `Memblame has ${plural(warnings.length, 'warning')} about this write to memory.`,
    ...lines,
    ...more,
  ].join('\n');
}
