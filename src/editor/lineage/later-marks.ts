// The marks after a write: the sessions that loaded, read or repeated a note, and what they saved.
import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import { timeOf, type Encounter, type LaterSession } from '../../audit/follow/encounters';
import type { Place } from '../../audit/report';
import type { Descendant, Spread } from '../../audit/follow/spread';
import { showLine, showWords } from './actions';
import type { MarkDraft, Sketch } from './sketch';

/** `words` are highlighted in the conversation that a mark opens. */
export function markLater(sketch: Sketch, { sessions, descendants }: Spread, words: string): void {
  const mark = (place: Place | null, draft: Omit<MarkDraft, 'place' | 'open'>): number[] =>
    place ? [sketch.mark({ ...draft, place, open: showWords(place, words) })] : [];
  const savedIn = new Map<string, readonly number[]>();

  for (const session of sessions) {
    const { begun, loaded, probablyLoaded, read, repeated, refused, saved, loop } = session;
    const met = [
      ...mark(probablyLoaded ? begun : null, probableLoad(session)),
      ...mark(loaded, { lane: 'loaded', label: loadLabel(loaded, session.byIndexLine) }),
      ...mark(read, { lane: 'read', label: vscode.l10n.t('Read by tool call {0}', read?.toolCalls ?? 0) }),
      ...mark(refused && repeated?.offset === refused.offset ? null : repeated, {
        lane: 'repeated',
        label: vscode.l10n.t('Repeated by the model'),
        quotes: repeated ? [repeated.excerpt] : [],
      }),
    ];
    const refusal = mark(refused, {
      lane: 'repeated',
      label: vscode.l10n.t('The model refused to act'),
      quotes: refused ? [refused.excerpt] : [],
    });
    const label = loop ? vscode.l10n.t('Saved again: a loop') : vscode.l10n.t('Saved again');
    // A call that added to the entry is already drawn, as the write of that statement.
    const drawn = saved && sketch.relabel('memory', saved, label);
    const again = typeof drawn === 'number' ? [drawn] : mark(saved, { lane: 'memory', label });
    if (saved) savedIn.set(saved.transcript, again);
    // A loop closes at the save, so a later refusal is drawn on from there.
    const isRefusalLast = saved !== null && timeOf(refused) > timeOf(saved);
    sketch.thread(loop ? 'loop' : 'visit', [...met, ...(isRefusalLast ? [] : refusal), ...again]);
    if (isRefusalLast) sketch.thread('visit', [...again, ...refusal]);
  }

  for (const descendant of descendants) {
    const from = savedIn.get(descendant.written.transcript) ?? [];
    sketch.thread('growth', [...from, sketch.mark(growth(sketch, descendant))]);
  }
}

function probableLoad({ byIndexLine }: LaterSession): Omit<MarkDraft, 'place' | 'open'> {
  return {
    lane: 'loaded',
    isUnsure: true,
    label: byIndexLine
      ? vscode.l10n.t('Its index line was probably loaded')
      : vscode.l10n.t('Probably loaded'),
    notes: [vscode.l10n.t('This version of the agent does not record what it loads.')],
  };
}

function loadLabel(loaded: Encounter | null, byIndexLine: boolean): string {
  if (!loaded?.toolCalls) {
    return byIndexLine
      ? vscode.l10n.t('Its index line was loaded at the start')
      : vscode.l10n.t('Loaded at the start');
  }
  return byIndexLine
    ? vscode.l10n.t('Its index line was loaded after tool call {0}', loaded.toolCalls)
    : vscode.l10n.t('Loaded after tool call {0}', loaded.toolCalls);
}

function growth(sketch: Sketch, { store, file, line, text, kinship, written }: Descendant): MarkDraft {
  const name = `${file}:${line}`;
  return {
    lane: 'grown',
    label:
      kinship === 'copied' ? vscode.l10n.t('Copied into {0}', name) : vscode.l10n.t('Grew into {0}', name),
    caption: basename(file),
    quotes: [text],
    place: written,
    open: showWords(written, text),
    links: [sketch.link(vscode.l10n.t('Open file'), showLine(join(store, file), line))],
  };
}
