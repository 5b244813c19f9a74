// One note may stand in a daily note, in MEMORY.md and in dreaming's reports. OpenClaw loads or searches them all.
import { addTo, groupBy } from '../../language/groups';
import { haltOf } from '../../language/halting';
import { msg } from '../../language/translatable';
import { linesOf } from '../../memory/document';
import { isPromotionMarker, isQuotedIn } from '../../memory/promotions';
import { statementKey, type ParsedStatement } from '../../memory/statements';
import { matchesAny } from '../../transcripts/globs';
import type { FileLine, Note, StoreContent } from '../notes';
import { LAYOUT, LOADED_FILES } from './layout';
import { promotedTurnOf } from './quoted-turns';

type Placed = ParsedStatement & FileLine;

/** Shorter statements, such as "None yet.", are often the same by chance. */
const MIN_COPY_LENGTH = 20;

export function notesIn({ path, documents, entries }: StoreContent): Note[] {
  const lines = new Map(documents.map(({ file, text }) => [file, linesOf(text)]));
  const all = entries.flatMap(({ file, statements }) => statements.map((one): Placed => ({ ...one, file })));
  const byFile = groupBy(all, ({ file }) => file);
  const loaded = new Set(all.filter(isLoaded).map(({ text }) => statementKey(text)));
  /** Equal statements are one note if a loaded file has it. Daily notes repeat each other for other reasons. */
  const keyOf = (one: Placed): string | Placed => {
    const key = statementKey(one.text);
    return key.length >= MIN_COPY_LENGTH && loaded.has(key) ? key : one;
  };

  const groups = new Map<string | Placed, Placed[]>();
  const quoters = new Map<string | Placed, Placed[]>();
  for (const one of all) {
    const parts = (byFile.get(one.citation?.file ?? '') ?? []).filter(
      ({ file, text }) => file !== one.file && isQuotedIn(one.text, text),
    );
    for (const part of parts) addTo(quoters, keyOf(part), one);
    // A line that joins several notes is deleted with any of them, but stands only for its one ban.
    const [lead, other] = parts.length > 1 ? parts.filter(({ text }) => haltOf(text)) : parts;
    addTo(groups, keyOf(lead && !other ? lead : one), one);
  }

  const reports = [...lines].filter(([file]) => matchesAny(LAYOUT.quotingFiles, file));
  return [...groups].map(([key, copies]): Note => {
    const joining = (quoters.get(key) ?? []).filter((one) => !copies.includes(one));
    const shortest = copies.reduce((a, b) => (b.text.length < a.text.length ? b : a));
    return {
      // What is loaded into every session is shown.
      copies: copies.toSorted(
        (a, b) => Number(isLoaded(b)) - Number(isLoaded(a)) || a.text.length - b.text.length,
      ),
      // Only a delete asks for these.
      get markers() {
        return [
          ...joining,
          ...[...copies, ...joining].flatMap((one) => markersAbove(one, lines.get(one.file) ?? [])),
          ...reports.flatMap(([file, own]) =>
            itemsQuoting(shortest.text, own).map((line) => ({ file, line })),
          ),
        ];
      },
      get growsBack() {
        const turn = promotedTurnOf(path, shortest, lines.get(shortest.file)?.[shortest.line - 1] ?? '');
        if (!turn) return undefined;
        const command = `openclaw memory forget --agent ${turn.agentId} --session ${turn.sessionId}`;
        return msg('OpenClaw can still recall this from its session. To stop that, run: {0}', command);
      },
    };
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
