// One note may stand in a daily note, in MEMORY.md and in dreaming's reports. OpenClaw loads or searches them all.
import { addTo, groupBy } from '../../language/groups';
import { haltOf } from '../../language/halting';
import { msg } from '../../language/translatable';
import { linesOf } from '../../memory/document';
import { isPromotionMarker, isQuotedIn } from '../../memory/promotions';
import { statementKey } from '../../memory/statements';
import { matchesAny } from '../../transcripts/globs';
import type { FileLine, Note, QuotingLine, StoreContent } from '../notes';
import { groupCopies, scopedStatementsIn, type ScopedStatement } from '../same-words';
import { withoutNote } from './joined-lines';
import { LAYOUT, LOADED_FILES } from './layout';
import { promotedTurnOf } from './quoted-turns';

/** Shorter statements, such as "None yet.", are often the same by chance. */
const MIN_COPY_LENGTH = 20;

export function notesIn({ path, documents, entries }: StoreContent): Note[] {
  const lines = new Map(documents.map(({ file, text }) => [file, linesOf(text)]));
  const all = scopedStatementsIn({ documents, entries });
  const byFile = groupBy(all, ({ file }) => file);
  const partsOf = new Map(all.map((one) => [one, partsQuotedIn(one, byFile)]));
  /** Equal statements are one note if a loaded file has it. Daily notes repeat each other for other reasons. */
  const firsts = new Map<ScopedStatement, ScopedStatement | undefined>();
  const candidates = all.filter(
    (one) => statementKey(one.text).length >= MIN_COPY_LENGTH && partsOf.get(one)?.length === 0,
  );
  const promoted = new Set(
    [...partsOf].flatMap(([one, parts]) =>
      parts.filter((part) => isLoaded(one) && statementKey(part.text) === statementKey(one.text)),
    ),
  );
  for (const same of groupCopies(candidates))
    if (same.some((one) => isLoaded(one) || promoted.has(one)))
      for (const one of same) firsts.set(one, same[0]);
  const keyOf = (one: ScopedStatement): ScopedStatement => firsts.get(one) ?? one;

  const groups = new Map<ScopedStatement, ScopedStatement[]>();
  const quotations = new Map<ScopedStatement, { quoter: ScopedStatement; part: ScopedStatement }[]>();
  for (const [one, parts] of partsOf) {
    for (const part of parts) addTo(quotations, keyOf(part), { quoter: one, part });
    // A line that joins several notes stands only for its one ban.
    const [lead, other] = parts.length > 1 ? parts.filter(({ text }) => haltOf(text)) : parts;
    addTo(groups, keyOf(lead && !other ? lead : one), one);
  }

  const markersOf = (one: FileLine): FileLine[] => markersAbove(one, lines.get(one.file) ?? []);
  const reports = [...lines].filter(([file]) => matchesAny(LAYOUT.quotingFiles, file));
  return [...groups].map(([key, copies]): Note => {
    const own = quotations.get(key) ?? [];
    const shortest = copies.reduce((a, b) => (b.text.length < a.text.length ? b : a));
    return {
      // What is loaded into every session is shown.
      copies: copies.toSorted(
        (a, b) => Number(isLoaded(b)) - Number(isLoaded(a)) || a.text.length - b.text.length,
      ),
      // Only a delete asks for these.
      get markers() {
        return [
          ...copies.filter((one) => !own.some(({ quoter }) => quoter === one)).flatMap(markersOf),
          ...reports.flatMap(([file, report]) =>
            itemsQuoting(shortest.text, report).map((line) => ({ file, line })),
          ),
        ];
      },
      get quotedIn() {
        return own.map(({ quoter, part: { text, headings = [] } }): QuotingLine => ({
          file: quoter.file,
          line: quoter.line,
          without: (line) =>
            withoutNote(
              line,
              text,
              headings.map((heading) => heading.text),
            ),
          markers: markersOf(quoter),
        }));
      },
      get growsBack() {
        const turn = promotedTurnOf(
          path,
          shortest.statement,
          lines.get(shortest.file)?.[shortest.line - 1] ?? '',
        );
        if (!turn) return undefined;
        const command = `openclaw memory forget --agent ${turn.agentId} --session ${turn.sessionId}`;
        return msg('OpenClaw can still recall this from its session. To stop that, run: {0}', command);
      },
    };
  });
}

/** The statements that a promoted line was copied from. */
function partsQuotedIn(
  { file, text, statement: { citation } }: ScopedStatement,
  byFile: ReadonlyMap<string, readonly ScopedStatement[]>,
): ScopedStatement[] {
  if (!citation || citation.file === file) return [];
  const quoted = (byFile.get(citation.file) ?? []).filter((one) => isQuotedIn(text, one.text));
  // The same words under two headings are two notes. Lines move, so the heading says more than the cited line.
  return [...groupBy(quoted, (one) => statementKey(one.text)).values()].flatMap((same) => {
    const notes = groupCopies(same);
    const named = notes.filter(([one]) => {
      const heading = one?.headings?.findLast(({ line }) => line < one.line);
      return heading && text.includes(heading.text);
    });
    const distance = (note: ScopedStatement[]): number =>
      Math.min(...note.map(({ line }) => Math.abs(line - citation.line)));
    return (named.length > 0 ? named : notes).sort((a, b) => distance(a) - distance(b))[0] ?? [];
  });
}

function isLoaded({ file }: FileLine): boolean {
  return LOADED_FILES.includes(file);
}

function markersAbove({ file, line }: FileLine, lines: readonly string[]): FileLine[] {
  const markers: FileLine[] = [];
  for (let above = line - 1; isPromotionMarker(lines[above - 1] ?? ''); above--)
    markers.push({ file, line: above });
  return markers;
}

/** The lines of each list item that quotes a text, with the details indented below it. */
function itemsQuoting(text: string, lines: readonly string[]): number[] {
  let isInside = false;
  return lines.flatMap((line, at) => {
    if (!/^\s+- /.test(line)) isInside = line.startsWith('- ') && isQuotedIn(line, text);
    return isInside ? at + 1 : [];
  });
}
