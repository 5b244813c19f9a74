import { homedir } from 'node:os';
import { join } from 'node:path';
import { markdownOf } from '../../audit/markdown';
import type { Statement } from '../../audit/report';
import { annotation } from '../../audit/summary';
import { withLeadIn } from '../../memory/statements';
import type { Command } from '../command';
import { atLine, findFile, noStatementAt, splitLine } from '../file-argument';
import * as show from '../report-lines';
import { indented, paint, paragraphs, plain } from '../text';
import { auditWorkspace, storeFolders } from '../workspace';

export const blame: Command = {
  usage: 'blame <file[:line]>',
  summary: 'show where each statement of one file, or one statement, came from',
  isShareable: true,
  async run(options, argument) {
    const { name, line } = splitLine(argument);
    const { store: path, file } = findFile(name, await storeFolders(options));
    const { report } = await auditWorkspace(options);
    const stores = report.stores
      .filter((store) => store.path === path)
      .map((store) => ({
        ...store,
        entries: atLine(
          store.entries.filter((entry) => entry.file === file),
          line,
        ),
        findings: store.findings.filter(
          (finding) => finding.file === file && finding.line === (line ?? finding.line),
        ),
      }));
    const statements = stores
      .flatMap(({ entries }) => entries.flatMap((entry) => entry.statements))
      .sort((a, b) => a.line - b.line);
    if (
      line !== undefined &&
      stores.every(({ entries, findings }) => entries.length + findings.length === 0)
    ) {
      throw noStatementAt(file, line);
    }
    const now = new Date();
    return {
      json: { ...report, stores },
      markdown: () => markdownOf(stores, homedir()) || 'This file has no statements.',
      lines: paragraphs([
        [paint('bold', join(path, file))],
        statements.length > 0 ? [] : ['This file has no statements.'],
        ...statements.map((statement) => statementLines(file, statement, now)),
        stores.flatMap(show.fileFindingLines),
        // This explanation is printed once, not under every statement.
        (stores[0]?.kind === 'memory' ? statements : [])
          .flatMap(({ basis, explanation }) =>
            basis === null ? plain(`What “no write on record” means: ${explanation}`) : [],
          )
          .slice(0, 1),
        show.transcriptLines(
          statements.flatMap(({ written, evidence }) => [...(written ? [written] : []), ...evidence]),
        ),
        show.gapLines(report),
      ]),
    };
  },
};

const GUTTER = 4;

function statementLines(file: string, statement: Statement, now: Date): string[] {
  const { line, text, halting, kept, doubt, explanation, original, findings, evidence } = statement;
  const notes = [annotation(statement, now), ...(halting ? ['halting'] : []), ...(kept ? ['kept'] : [])];
  const details = [
    paint('dim', notes.join(' · ')),
    ...(original === null ? [] : [plain(`Before the edit: ${original}`)]),
    ...findings.map(show.findingLine),
    ...(doubt === 'no-write' || findings.length > 0 ? [] : [plain(explanation)]),
    ...show.opinionLines(statement),
    ...show.unsupportedLines(statement),
    ...evidence.map((one) => show.evidenceLine(one, text)),
    ...show.noteLines({ file }, statement),
  ];
  return [
    `${paint('cyan', String(line).padStart(GUTTER))}  ${paint('bold', withLeadIn(statement))}`,
    ...indented(details, GUTTER + 2),
  ];
}
