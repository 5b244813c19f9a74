import { DEFAULT_AGENT, optionsFor } from '../../agents/registry';
import { Consultation, discardAnswers, type Extent, type Selection } from '../../audit/consultation';
import { AuditContext } from '../../audit/context';
import type { Entry, Report, Statement } from '../../audit/report';
import { sourceLabel } from '../../audit/summary';
import { Refusal } from '../../history/refusal';
import { plural } from '../../language/plural';
import { askAll, describeBad, type Outcome } from '../../opinions/asking';
import { commandModel, nameOf } from '../../opinions/commands';
import type { Command, CommandOutput, Options } from '../command';
import { atLine, findFile, noStatementAt, splitLine } from '../file-argument';
import { whileInterruptible } from '../interrupt';
import * as show from '../report-lines';
import { indented, paint, paragraphs, plain } from '../text';
import { auditWorkspace, storeFolders } from '../workspace';

const DEFAULT_TIMEOUT_SECONDS = 300;
const MAX_TIMEOUT_SECONDS = 86_400;

export const verify: Command = {
  usage: 'verify [file[:line]]',
  summary:
    'ask your own model for a second opinion, and check its quotations against the transcript and the code',
  switches: {
    all: 'ask about every statement, not only the flagged and doubtful ones',
    'dry-run': 'print what would be sent, and send nothing',
    discard: 'erase the kept answers',
    'with <command>': '"claude", or a command that reads a prompt on standard input and prints the answer',
    'timeout <seconds>': `how long to wait for each request (default: ${DEFAULT_TIMEOUT_SECONDS})`,
  },
  async run(options, argument?: string) {
    const { switches, stateDir } = options;
    const [command = '', timeoutSeconds] = [options.values.with?.trim(), timeoutOf(options)];
    if (switches.has('discard') && (command || switches.has('dryRun')))
      throw new Refusal('--discard cannot be combined with --with or --dry-run.');
    if (!command && !switches.has('discard') && !switches.has('dryRun'))
      throw new Refusal(
        'Name a model: --with claude, or --with COMMAND. To see what it would get, use --dry-run.',
      );

    const context = new AuditContext(stateDir);
    const audit = await auditWorkspace(options, context);
    const selection = await selectionOf(argument, options, audit.report);
    if (switches.has('discard')) {
      const discarded = await discardAnswers(stateDir, audit.report, selection.statements);
      return { json: { version: 1, discarded }, lines: [`Discarded ${plural(discarded, 'answer')}.`] };
    }
    const consultation = await Consultation.prepare(audit, stateDir, selection);
    if (switches.has('dryRun')) return dryRun(consultation, audit.report);
    if (audit.stateProblem !== null)
      throw new Refusal(`Nothing was sent, since no answer could be kept. ${audit.stateProblem}`);

    const { configDir } = optionsFor(DEFAULT_AGENT, options);
    const model = commandModel(command, { cwd: process.cwd(), timeoutSeconds, configDir });
    const onRequest = (index: number): void => {
      if (process.stderr.isTTY)
        process.stderr.write(
          `Asking ${plain(nameOf(command))}: request ${index + 1} of ${consultation.count}\n`,
        );
    };
    const outcome = await whileInterruptible(async (signal) => {
      const ended = await askAll(consultation, model, signal, onRequest);
      return signal.aborted ? { ...ended, failure: 'Interrupted.' } : ended;
    });
    if (outcome.failure !== null) process.stderr.write(`memblame: ${plain(outcome.failure)}\n`);
    const { report } = outcome.kept > 0 ? await auditWorkspace(options, context) : audit;
    return resultOf(consultation.extent, outcome, report, selection);
  },
};

function timeoutOf({ values }: Options): number {
  const seconds = Number(values.timeout ?? DEFAULT_TIMEOUT_SECONDS);
  if (seconds > 0 && seconds <= MAX_TIMEOUT_SECONDS) return seconds;
  throw new Refusal(`--timeout takes a number of seconds, above 0 and up to ${MAX_TIMEOUT_SECONDS}.`);
}

/** A statement that is named by its line is asked about even if it is not in doubt. */
async function selectionOf(
  argument: string | undefined,
  options: Options,
  report: Report,
): Promise<Selection> {
  const all = options.switches.has('all');
  if (argument === undefined) return { all };
  const { name, line } = splitLine(argument);
  const { store, file } = findFile(name, await storeFolders(options));
  const inFile = report.stores.flatMap(({ path, entries }) =>
    path === store ? entries.filter((entry) => entry.file === file) : [],
  );
  const entries = atLine(inFile, line);
  if (line !== undefined && entries.length === 0) throw noStatementAt(file, line);
  const statements = entries.flatMap((entry) => entry.statements.map(({ id }) => id));
  return { statements, all: all || line !== undefined };
}

function dryRun(consultation: Consultation, report: Report): CommandOutput {
  const { extent, count } = consultation;
  const prompts = Array.from({ length: count }, (_, index) => consultation.promptAt(index));
  const size = `${plural(extent.statements, 'statement')} in ${plural(count, 'request')}, ${extent.bytes} bytes`;
  return {
    json: { version: 1, ...extent, prompts },
    lines: paragraphs([
      // A prompt is already masked and has no control characters, so it is printed as it is.
      ...prompts.map((prompt, at) => [
        paint('bold', `Request ${at + 1} of ${count} (${Buffer.byteLength(prompt)} bytes):`),
        prompt.trimEnd(),
      ]),
      show.nothingFoundLines(report),
      [count > 0 ? `Would ask about ${size}. Nothing was sent.` : 'Nothing to ask.', ...leftOutLines(extent)],
    ]),
  };
}

function resultOf(extent: Extent, outcome: Outcome, report: Report, selection: Selection): CommandOutput {
  const wanted = selection.statements && new Set(selection.statements);
  const answered = report.stores.flatMap(({ path, entries }) =>
    entries.flatMap((entry) =>
      entry.statements.flatMap((statement) =>
        (statement.opinion ?? statement.findings.some(({ model }) => model)) &&
        (wanted?.has(statement.id) ?? true)
          ? { store: path, entry, statement }
          : [],
      ),
    ),
  );
  const { kept, bad, failure, unreadable } = outcome;
  const left = extent.requests - outcome.requests;
  const size = `${plural(extent.statements, 'statement')} in ${plural(extent.requests, 'request')}`;
  const opinions = answered.map(({ store, entry: { file }, statement }) => {
    const { line, text, source, findings, opinion } = statement;
    return { store, file, line, text, source, findings, opinion };
  });
  return {
    json: { version: 1, ...extent, replies: outcome.requests, kept, bad, failure, opinions },
    lines: paragraphs([
      ...answered.map(({ entry, statement }) => opinionLines(entry, statement)),
      show.nothingFoundLines(report),
      [
        extent.requests > 0 ? `Kept ${plural(kept, 'answer')}, for ${size}.` : 'Nothing to ask.',
        ...[describeBad(outcome) ?? []].flat(),
        ...(unreadable === undefined
          ? []
          : [unreadable ? plain(`The reply began: ${unreadable}`) : 'The reply was empty.']),
        ...(left > 0 ? [`${plural(left, 'request')} got no reply. The next run asks only the rest.`] : []),
        ...leftOutLines(extent),
      ],
    ]),
    ...(failure !== null && { hasFailed: true }),
  };
}

function opinionLines(entry: Entry, statement: Statement): string[] {
  const { source, opinion, findings } = statement;
  const before =
    opinion && opinion.localSource !== source ? ` (was ${sourceLabel(opinion.localSource)})` : '';
  return [
    show.statementLine(entry, statement),
    ...indented([
      paint('dim', `${sourceLabel(source)}${before}`),
      ...show.opinionLines(statement),
      ...findings.map(show.findingLine),
    ]),
  ];
}

function leftOutLines({ answered, untraced, settled }: Extent): string[] {
  return [
    answered > 0 && `Already answered: ${plural(answered, 'statement')}. --discard erases the answers.`,
    settled > 0 &&
      `Not flagged or doubtful: ${plural(settled, 'statement')}. --all asks about ${settled === 1 ? 'it' : 'these'} too.`,
    untraced > 0 && `No transcript or code to check against: ${plural(untraced, 'statement')}.`,
  ].filter((line) => line !== false);
}
