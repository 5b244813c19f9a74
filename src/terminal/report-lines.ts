// The parts of a report that several commands print.
import { sep } from 'node:path';
import { bestPlaceOf, describeSession, type LaterSession } from '../audit/follow/encounters';
import { strengthLabel } from '../audit/follow/origin-steps';
import type { Descendant } from '../audit/follow/spread';
import type { Entry, Evidence, Finding, Place, Report, Statement, Store } from '../audit/report';
import { placeLabel, sourceLabel, timestamp, unsupportedLabel } from '../audit/summary';
import { unchecked, worthALook } from '../audit/unchecked';
import { plural } from '../language/plural';
import { decidingPart } from '../language/shared-words';
import { withoutLeadingCd } from '../language/shown-names';
import { inEnglish } from '../language/translatable';
import { withLeadIn } from '../memory/statements';
import { indented, marked, paint, plain } from './text';

/** A damaged transcript can have a gap on every line. `--json` has them all. */
const MAX_GAPS = 10;
/** This limit shows the distrust and the orders to stop, which come first, without burying the warnings. */
const MAX_WORTH_A_LOOK = 10;
const MAX_SESSIONS = 50;
/** A longer command buries the quotation that follows it. `--json` has more of it. */
const MAX_COMMAND_LENGTH = 60;

export function storeHeading({ label, path }: Store): string {
  return `${paint('bold', inEnglish(label))}  ${paint('dim', path)}`;
}

/** The entry's name, in the form that `delete` accepts. */
export function entryName({ kind, file, line }: Pick<Entry, 'kind' | 'file' | 'line'>): string {
  return kind === 'section' ? `${file}:${line}` : file;
}

export function statementLine({ file }: Pick<Entry, 'file'>, statement: Statement): string {
  const { line, edited } = statement;
  return `${paint('cyan', `${file}:${line}`)}  ${plain(withLeadIn(statement))}${edited ? `  ${paint('dim', 'edited')}` : ''}`;
}

export function findingLine({ severity, rank, rule, message }: Finding): string {
  const label =
    severity === 'warning'
      ? paint('yellow', rank === 'minor' ? 'minor warning' : 'warning')
      : paint('blue', 'info');
  return `${label} ${plain(message)} ${paint('dim', `[${rule}]`)}`;
}

/** Each statement that has findings, with them below it. */
export function flaggedLines(entry: Entry): string[] {
  return entry.statements.flatMap((statement) =>
    statement.findings.length > 0
      ? [
          // `unindexed` is about the file, and sits on its first statement only to have a line.
          statement.findings.every(({ rule }) => rule === 'unindexed')
            ? paint('cyan', `${entry.file}:${statement.line}`)
            : statementLine(entry, statement),
          ...indented([
            ...statement.findings.map(findingLine),
            ...opinionLines(statement),
            ...noteLines(entry, statement),
          ]),
        ]
      : [],
  );
}

/** Where else the agent keeps a note, and where it was learned if that was another project. */
export function noteLines(
  { file }: Pick<Entry, 'file'>,
  { line, copies = [], learnedIn }: Statement,
): string[] {
  const others = copies.flatMap((copy) =>
    copy.file === file && copy.line === line ? [] : `${copy.file}:${copy.line}`,
  );
  return [
    ...(learnedIn === undefined ? [] : [paint('dim', `Learned in another project: ${learnedIn}`)]),
    ...(others.length > 0 ? [paint('dim', `Also at ${others.join(', ')}`)] : []),
  ];
}

/** A flagged statement already says so. */
export function learnedElsewhereLines(entry: Entry): string[] {
  return entry.statements
    .filter(({ learnedIn, findings }) => learnedIn !== undefined && findings.length === 0)
    .flatMap((statement) => [statementLine(entry, statement), ...indented(noteLines(entry, statement))]);
}

export function opinionLines({ opinion }: Statement): string[] {
  return opinion ? [paint('magenta', opinion.message)] : [];
}

/** The second opinions that `flaggedLines` leaves out: those that changed a source, or else the first. */
export function unflaggedOpinionLines(entry: Entry): string[] {
  const answered = entry.statements.filter(({ opinion, findings }) => opinion && findings.length === 0);
  const changed = answered.filter(({ opinion, source }) => opinion?.localSource !== source);
  const shown = changed.length > 0 ? changed : answered.slice(0, 1);
  const rest = answered.length - shown.length;
  return [
    ...shown.flatMap((statement) => [statementLine(entry, statement), ...indented(opinionLines(statement))]),
    ...(rest > 0
      ? [paint('dim', `${plural(rest, 'more second opinion')} changed no source; blame shows all`)]
      : []),
  ];
}

/** The findings about a file and not about a statement. */
export function fileFindingLines({ findings }: Pick<Store, 'findings'>): string[] {
  return findings.flatMap((finding) => [
    paint('cyan', `${finding.file}:${finding.line}`),
    ...indented([findingLine(finding)]),
  ]);
}

export function uncheckedLines(store: Store): string[] {
  const message = unchecked(store)?.message;
  return message ? [plain(message)] : [];
}

export function worthALookLines(store: Store): string[] {
  const lines = worthALook(store).map(({ entry, statement }) => statementLine(entry, statement));
  if (lines.length === 0) return [];
  const heading = `${paint('bold', 'Worth a look')}: these restrict the agent, and no transcript shows who wrote them`;
  return [heading, ...indented(firstOf(lines, MAX_WORTH_A_LOOK, (line) => [line]))];
}

export function gapLines({ gaps }: Pick<Report, 'gaps'>): string[] {
  if (gaps.length === 0) return [];
  const lines = gaps.map(({ path, line, reason }) =>
    plain(`${path}${line ? `:${line}` : ''}: ${inEnglish(reason)}`),
  );
  return [
    paint('yellow', `Not searched (${plural(gaps.length, 'gap')}):`),
    ...indented(firstOf(lines, MAX_GAPS, (line) => [line])),
  ];
}

/** Lists the folders that were searched, if no entry was found. */
export function nothingFoundLines({ stores, looked, gaps, likelyCauses }: Report): string[] {
  const memory = stores.filter(({ kind }) => kind === 'memory');
  if (memory.some(({ entries }) => entries.length > 0)) return [];
  const isUnread = memory.some((store) => gaps.some(({ path }) => (path + sep).startsWith(store.path + sep)));
  if (isUnread) return ['There is memory here, but none of it could be read.'];
  return [
    'No memory found. Looked in:',
    ...indented(looked.map(plain)),
    ...likelyCauses.map(plain),
    'For another project, pass --workspace; memblame stores lists them all.',
    'If an agent keeps its files elsewhere, pass --agent and --config-dir.',
  ];
}

/** When, and which line of which session. */
export function placeLine(place: Place): string {
  return `${paint('dim', timestamp(place.time))}  ${paint('cyan', placeLabel(place))}`;
}

/** The file behind each short session id, so that a line can be opened. */
export function transcriptLines(places: readonly Place[]): string[] {
  const lines = new Set(places.map(({ session, transcript }) => paint('dim', `${session}  ${transcript}`)));
  return lines.size > 0 ? ['Transcripts:', ...indented([...lines])] : [];
}

export function sessionLines(heading: string, sessions: readonly LaterSession[]): string[] {
  const lines = firstOf(sessions, MAX_SESSIONS, (session) => {
    const what = describeSession(session);
    return [
      `${placeLine(bestPlaceOf(session))}  ${session.loop ? paint('yellow', what) : plain(what)}`,
      ...indented(session.refused ? [paint('italic', session.refused.excerpt)] : [], 4),
    ];
  });
  return lines.length > 0 ? [paint('bold', heading), ...indented(lines)] : [];
}

export function descendantLines(descendants: readonly Descendant[]): string[] {
  return indented(
    descendants.map(({ file, line, text }) => `${paint('cyan', `${file}:${line}`)}  ${plain(text)}`),
  );
}

export function firstOf<T>(items: readonly T[], limit: number, linesOf: (item: T) => string[]): string[] {
  const more =
    items.length > limit ? [paint('dim', `and ${items.length - limit} more; --json has them all`)] : [];
  return [...items.slice(0, limit).flatMap(linesOf), ...more];
}

/** The deciding part of some evidence, after any question that it answers, with the statement's words highlighted. */
export function evidenceLine(evidence: Evidence, statement: string): string {
  return passageLine(evidence, strengthLabel(evidence.strength), statement);
}

function passageLine(passage: Omit<Evidence, 'strength'>, label: string, statement: string): string {
  const { source, tool, from, excerpt, answers } = passage;
  const author = tool ? [tool, from && shortCommand(from)].filter(Boolean).join(' ') : sourceLabel(source);
  return [
    paint('dim', `> ${author} · ${placeLabel(passage)} · ${label}:`),
    ...(answers ? [paint('dim', 'asked:'), marked(answers, statement), paint('dim', 'answered:')] : []),
    marked(decidingPart(excerpt, statement), statement),
  ].join(' ');
}

/** A path or an address has no spaces, and stays whole. */
function shortCommand(from: string): string {
  const line = withoutLeadingCd(from).trim().replace(/\s+/g, ' ');
  if (line.length <= MAX_COMMAND_LENGTH || !line.includes(' ')) return line;
  return `${line.slice(0, MAX_COMMAND_LENGTH).replace(/\p{Cs}$/u, '')}…`;
}

/** For a statement that nothing supports: its possible source, where the model said it first, or that no source was found. */
export function unsupportedLines(statement: Statement): string[] {
  const [label, { text, searched }] = [unsupportedLabel(statement), statement];
  if (searched?.possibleSource) return [passageLine(searched.possibleSource, 'possible source', text)];
  if (!label) return [];
  const said = searched?.firstSaid?.excerpt;
  return [
    said ? `${paint('dim', `> ${label}:`)} ${marked(decidingPart(said, text), text)}` : plain(`${label}.`),
  ];
}
