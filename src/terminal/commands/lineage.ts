import { spreadOf } from '../../audit/follow/spread';
import { originSteps } from '../../audit/follow/origin-steps';
import type { Statement } from '../../audit/report';
import { annotation } from '../../audit/summary';
import { Refusal } from '../../history/refusal';
import { groupBy } from '../../language/groups';
import type { Command } from '../command';
import { atLine, findFile, splitLine } from '../file-argument';
import * as show from '../report-lines';
import { indented, paint, paragraphs, plain } from '../text';
import { auditWorkspace, storeFolders } from '../workspace';

/** More would push the statements that have a history off the screen. */
const MAX_UNWRITTEN = 10;

export const lineage: Command = {
  usage: 'lineage <file[:line]>',
  summary: 'follow an entry or a statement back to its origin, and on to later sessions',
  async run(options, argument) {
    const { name, line } = splitLine(argument);
    const { store, file } = findFile(name, await storeFolders(options));
    const audit = await auditWorkspace(options);
    const { report } = audit;
    const entries = report.stores.find(({ path }) => path === store)?.entries ?? [];
    const inFile = entries.filter((entry) => entry.file === file);
    const statements = atLine(inFile, line).flatMap((entry) => entry.statements);
    if (statements.length === 0) throw new Refusal(`There is no statement in ${argument}.`);
    const spread = await spreadOf(audit, {
      store,
      file,
      lines: statements.map((statement) => statement.line),
    });
    const { sessions, descendants } = spread;
    return {
      json: { version: 1, store, file, statements, ...spread, gaps: report.gaps },
      lines: paragraphs([
        ...statements.filter(({ basis }) => basis).map((statement) => originLines(file, statement)),
        ...unwrittenParagraphs(
          file,
          statements.filter(({ basis }) => !basis),
        ),
        sessions.length > 0
          ? show.sessionLines('Later sessions:', sessions)
          : ['No later session on disk loaded, read or repeated it.'],
        descendants.length > 0 ? [paint('bold', 'Grew from it:'), ...show.descendantLines(descendants)] : [],
        show.transcriptLines([
          ...statements.flatMap(originSteps).flatMap(({ place }) => place ?? []),
          ...sessions.map(({ begun }) => begun),
        ]),
        show.gapLines(report),
      ]),
    };
  },
};

/** Statements with nothing on record share their reason, so it is given once for all of them. */
function unwrittenParagraphs(file: string, statements: readonly Statement[]): string[][] {
  if (statements.length <= 1) return statements.map((statement) => originLines(file, statement));
  return [...groupBy(statements, ({ explanation }) => explanation)].map(([reason, group]) => [
    plain(reason),
    ...indented(show.firstOf(group, MAX_UNWRITTEN, (statement) => [show.statementLine({ file }, statement)])),
  ]);
}

function originLines(file: string, statement: Statement): string[] {
  const steps = originSteps(statement).flatMap(({ place, what, text }) => [
    place ? `${show.placeLine(place)}  ${plain(what)}` : plain(what),
    ...indented(text ? [paint('italic', text)] : [], 4),
  ]);
  return [
    `${paint('cyan', `${file}:${statement.line}`)}  ${paint('bold', statement.text)}`,
    ...indented([paint('dim', annotation(statement, new Date())), ...steps]),
  ];
}
