// What the editor and the terminal both say about a report.
import { t } from '@vscode/l10n';
import { unitsAgo } from '../language/locale';
import { isWarning, urgencyOf } from '../rules/rule';
import type { Entry, Finding, Place, Source, Statement } from './report';

export const SOURCE_ORDER: readonly Source[] = ['user', 'tool_result', 'assistant', 'unknown'];
const UNITS = [
  ['year', 365 * 24 * 60],
  ['month', 30 * 24 * 60],
  ['day', 24 * 60],
  ['hour', 60],
  ['minute', 1],
] as const;

export function sourceLabel(source: Source): string {
  switch (source) {
    case 'user':
      return t('user');
    case 'tool_result':
      return t('tool result');
    case 'assistant':
      return t('assistant');
    case 'unknown':
      return t('unknown');
  }
}

/** An entry is not named after a source that only some of its statements have. */
export function sourceLabelOf(item: Entry | Statement): string {
  return isMixed(item) ? t('mixed') : sourceLabel(item.source);
}

export function isMixed(item: Entry | Statement): boolean {
  if (!('sources' in item)) return false;
  // `sources` leaves out a rule's reason and application, but a warning there must not read as the user's, or as unknown.
  const isFlaggedApart = ({ kind, source, findings }: Statement): boolean =>
    kind !== 'description' &&
    source !== item.source &&
    findings.some(({ rule }) => rule === 'unsupported-halt');
  return item.sources.length > 1 || item.statements.some(isFlaggedApart);
}

export function placeLabel({ session, line }: Place): string {
  return `${session}:${line}`;
}

export function ago(time: string, now: Date): string {
  const minutes = (now.getTime() - Date.parse(time)) / 60_000;
  const unit = UNITS.find(([, length]) => minutes >= length);
  return unit ? unitsAgo(Math.floor(minutes / unit[1]), unit[0]) : t('just now');
}

/** As in `2026-03-04 15:07`, in local time. */
export function timestamp(time: string | null): string {
  return time
    ? new Date(time).toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' })
    : t('no time');
}

/** As in `user · 3f2a91c0:412 · 3 days ago`. An entry with no write gives its type and the date of its file. */
export function annotation(item: Entry | Statement, now: Date): string {
  const { source, details } = annotationParts(item, now);
  return [source, ...details].filter(Boolean).join(' · ');
}

/** The source apart from the rest, for a row that shows them in different places. */
export function annotationParts(
  item: Entry | Statement,
  now: Date,
): { source?: string; details: (string | null | false)[] } {
  const { written } = item;
  const source = sourceLabelOf(item);
  const statements = 'statements' in item ? item.statements : [item];
  const isEdited = statements.some(({ edited }) => edited);
  if (written) {
    const isKept = statements.some((one) => one.basis === 'kept' && one.written?.line === written.line);
    return {
      source,
      details: [
        placeLabel(written),
        isEdited && t('edited'),
        written.time && ago(written.time, now),
        isKept && t('kept evidence'),
        statements.every(({ learnedIn }) => learnedIn !== undefined) && t('learned in another project'),
      ],
    };
  }
  if (statements.some((one) => one.basis === 'rewrite' && one.source === item.source))
    return { source, details: [t('rewritten'), isEdited && t('edited')] };
  if (statements.some(({ basis }) => basis === 'prompts') && item.source === 'user')
    return { source, details: [t('prompt history')] };
  if (statements.length > 0 && statements.every(({ basis }) => basis === 'editor'))
    return { details: [t('edited by you')] };
  if (!('statements' in item)) return { details: [t('no write on record')] };
  // The bare type `user` would read as its source.
  return {
    details: [
      item.type && t('{0} note', item.type),
      item.modified && t('saved {0} or earlier', ago(item.firstSeen ?? item.modified, now)),
    ],
  };
}

/** For a statement that nothing supports: whether the model had said it before it saved it. */
export function unsupportedLabel({ source, searched, lineage }: Statement): string | undefined {
  if (source !== 'assistant' || !searched || lineage.length > 0) return undefined;
  const { firstSaid } = searched;
  return firstSaid ? t('The model said it first, at {0}', placeLabel(firstSaid)) : t('No source found');
}

/** As in `2 user, 1 assistant`; empty unless the sources are mixed. */
export function sourceCounts({ statements }: Entry): string {
  const counts = SOURCE_ORDER.flatMap((source) => {
    const count = statements.filter((statement) => statement.source === source).length;
    return count > 0 ? t('{0} {1}', count, sourceLabel(source)) : [];
  });
  return counts.length > 1 ? counts.join(', ') : '';
}

/** The most urgent comes first. */
export function warningsOf(item: Entry | Statement): Finding[] {
  const findings =
    'statements' in item ? item.statements.flatMap((statement) => statement.findings) : item.findings;
  return findings.filter(isWarning).sort((a, b) => urgencyOf(a) - urgencyOf(b));
}

/** Flagged entries first, the most urgent on top; then the newest. The index comes last among its equals. */
export function byUrgency(entries: readonly Entry[]): Entry[] {
  const ranked = entries.map((entry) => {
    const [worst] = warningsOf(entry);
    const urgency = worst ? urgencyOf(worst) : entry.written ? 10 : 11;
    return { entry, urgency, time: entry.written?.time ?? entry.firstSeen ?? entry.modified ?? '' };
  });
  const isIndex = ({ entry }: { entry: Entry }): number => Number(entry.kind === 'index');
  return ranked
    .sort((a, b) => a.urgency - b.urgency || isIndex(a) - isIndex(b) || b.time.localeCompare(a.time))
    .map(({ entry }) => entry);
}

/** As in `2 of 14 statements written by an agent`. */
export function agentsShare({ statements }: Pick<Entry, 'statements'>): string {
  const written = statements.filter((statement) => statement.written).length;
  return written > 0
    ? statements.length === 1
      ? t('{0} of {1} statement written by an agent', written, statements.length)
      : t('{0} of {1} statements written by an agent', written, statements.length)
    : t('no write by an agent on record');
}

/** Spells out control, invisible and direction-changing characters. Line breaks, tabs and emoji stay. */
export function visible(text: string): string {
  return text.replace(
    /(?<!\p{Extended_Pictographic}[\uFE0F\p{Emoji_Modifier}]?)\u200D|(?![\n\t\u200D])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\u3164\uFFA0]|[\u{E0100}-\u{E01EF}]/gu,
    (character) => `<U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}>`,
  );
}
