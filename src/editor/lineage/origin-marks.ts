// The marks up to a write: where the text first appeared, what passed it on, and the write itself.
import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import { originSteps, type OriginStep } from '../../audit/follow/origin-steps';
import type { Ancestor, Evidence, Statement } from '../../audit/report';
import { translate } from '../../language/translatable';
import { joined, shortOrigin } from '../appearance';
import { hasTranscript, isCountedWarning, type StatementSubject } from '../subject';
import { showLine, showPlace, showWords } from './actions';
import type { MarkDraft, Sketch } from './sketch';

/** Statements that share a step share one mark for it. */
export function markOrigins(sketch: Sketch, subjects: readonly StatementSubject[]): void {
  const shared = new Map<string, { draft: MarkDraft; lines: number[]; id?: number }>();
  const ways = subjects.map((subject) =>
    draftsOf(sketch, subject).map((own) => {
      const draft = subjects.length > 1 ? withLine(own, subject.statement.line) : own;
      const key = JSON.stringify([draft.label, draft.place?.transcript, draft.place?.line]);
      const step = shared.get(key) ?? { draft, lines: [] };
      step.draft = merged(step.draft, draft);
      step.lines.push(subject.statement.line);
      shared.set(key, step);
      return step;
    }),
  );
  for (const step of shared.values()) {
    const lines = subjects.length > 1 && linesLabel([...new Set(step.lines)]);
    step.id = sketch.mark({ ...step.draft, details: joined(step.draft.details, lines) });
  }
  const threads = ways.map((way) => way.flatMap(({ id }) => id ?? []));
  for (const ids of new Map(threads.map((it) => [it.join(), it])).values()) sketch.thread('origin', ids);
}

export function warningsOn({ findings }: Statement): string[] {
  return findings.filter(isCountedWarning).map(({ message }) => message);
}

/** Adds the line number, so that a warning on a shared mark does not seem to apply to all of its statements. */
function withLine(draft: MarkDraft, line: number): MarkDraft {
  const named = (text: string): string => vscode.l10n.t('Line {0}: {1}', line, text);
  return { ...draft, notes: draft.notes?.map(named) ?? [], warnings: draft.warnings?.map(named) ?? [] };
}

function merged(first: MarkDraft, second: MarkDraft): MarkDraft {
  const both = (field: 'quotes' | 'notes' | 'warnings'): string[] => [
    ...new Set([...(first[field] ?? []), ...(second[field] ?? [])]),
  ];
  return { ...first, quotes: both('quotes'), notes: both('notes'), warnings: both('warnings') };
}

function linesLabel(lines: readonly number[]): string {
  return lines.length === 1
    ? vscode.l10n.t('for line {0}', lines.join())
    : vscode.l10n.t('for lines {0}', lines.join(', '));
}

function draftsOf(sketch: Sketch, subject: StatementSubject): MarkDraft[] {
  const steps = originSteps(subject.statement);
  const drafts = steps.flatMap((step) => draftOf(sketch, subject, step) ?? []);
  const [first] = steps;
  const { source } = subject.statement;
  const isShown = first?.kind === 'said' || steps.some(({ kind }) => kind === 'entered');
  if (!first?.place || isShown || (source !== 'assistant' && source !== 'unknown')) return drafts;
  // No passage shows where the text came from, so the mark opens the search that found none.
  const label =
    source === 'assistant'
      ? vscode.l10n.t('First found in the model’s own words')
      : vscode.l10n.t('Where it came from is unknown');
  const isUnsure = source === 'unknown';
  return [{ lane: source, label, isUnsure, place: first.place, open: showPlace(subject, null) }, ...drafts];
}

function draftOf(sketch: Sketch, subject: StatementSubject, step: OriginStep): MarkDraft | undefined {
  const { entry, statement } = subject;
  const { place, text } = step;
  const common = {
    place,
    quotes: text ? [text] : [],
    open: place && hasTranscript(statement) ? showWords(place, statement.text) : showPlace(subject, null),
  };
  switch (step.kind) {
    case 'entered':
      return { ...common, ...entering(step.place), open: showPlace(subject, place) };
    case 'ancestor': {
      const { store, file, line } = step.ancestor;
      const today = store !== null && line !== null ? showLine(join(store, file), line) : undefined;
      return {
        ...common,
        lane: 'earlier',
        label: ancestorLabel(step.ancestor),
        caption: basename(file),
        links: today ? [sketch.link(vscode.l10n.t('Open file'), today)] : [],
      };
    }
    case 'said':
      return {
        ...common,
        lane: 'assistant',
        label: vscode.l10n.t('Said by the model'),
        details: translate(step.place.speaker),
      };
    case 'relayed':
      return {
        ...common,
        lane: 'assistant',
        label: vscode.l10n.t('Passed on'),
        details: translate(step.place.speaker),
      };
    case 'saved':
      return {
        place,
        lane: 'memory',
        label: vscode.l10n.t('Saved in {0}', entry.file),
        caption: basename(entry.file),
        notes: text ? [text] : [],
        warnings: warningsOn(statement),
        open: showPlace(subject, place),
      };
    case 'unwritten':
      return undefined;
  }
}

function entering({ source, tool, from, strength }: Evidence): Omit<MarkDraft, 'place' | 'open'> {
  const origin = from && shortOrigin(from.split('\n', 1)[0] ?? '');
  const isUnsure = strength === 'likely';
  const match = {
    quoted: vscode.l10n.t('quoted'),
    reworded: vscode.l10n.t('reworded'),
    likely: vscode.l10n.t('weak match'),
  }[strength];
  const common = { isUnsure, details: joined(match, origin) };
  if (source === 'user') {
    const label = isUnsure ? vscode.l10n.t('Possibly from something you said') : vscode.l10n.t('Said by you');
    return { ...common, lane: 'user', label };
  }
  const name = tool ?? vscode.l10n.t('a tool');
  const label = isUnsure
    ? vscode.l10n.t('Possibly from the output of {0}', name)
    : vscode.l10n.t('Returned by {0}', name);
  return { ...common, lane: 'tool_result', label, caption: origin ?? name };
}

function ancestorLabel({ store, file, line, written }: Ancestor): string {
  if (line === null && store !== null) {
    return written
      ? vscode.l10n.t('Saved in {0}, since deleted or reworded', file)
      : vscode.l10n.t('Already in {0}, since deleted or reworded', file);
  }
  const name = line === null ? file : `${file}:${line}`;
  return written ? vscode.l10n.t('Saved in {0}', name) : vscode.l10n.t('Already in {0}', name);
}
