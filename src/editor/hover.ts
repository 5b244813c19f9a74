import * as vscode from 'vscode';
import type { Evidence, Statement } from '../audit/report';
import { placeLabel, unsupportedLabel } from '../audit/summary';
import { decidingPart } from '../language/shared-words';
import { blameOf, joined, shortOrigin, supportOf } from './appearance';
import { MARKDOWN_FILES } from './lenses';
import type { LiveAudit } from './live-audit';
import { markdown, markedMarkdown } from './plain-text';
import { pointerTo } from './selection';
import { hasTranscript, hasNoBlame, type StatementSubject } from './subject';

/** More quotations would push the links out of sight. "Show what was searched" lists the rest. */
const MAX_QUOTES = 2;
/** The commands that a hover may run. All are read-only, so even an injected link could change nothing. */
const LINKS = {
  'memblame.showEvidence': vscode.l10n.t('Show evidence'),
  'memblame.showWrite': vscode.l10n.t('Show the write'),
  'memblame.showSearched': vscode.l10n.t('Show what was searched'),
  'memblame.showLineage': vscode.l10n.t('Show lineage'),
};

export function registerHover(audit: LiveAudit): vscode.Disposable {
  return vscode.languages.registerHoverProvider(MARKDOWN_FILES, {
    async provideHover(document, position) {
      await audit.caughtUpWith(document);
      const subject = audit.snapshot?.statementAt(document.uri, position);
      if (!subject || hasNoBlame(subject)) return undefined;
      const { line, endLine } = subject.statement;
      return new vscode.Hover(
        provenanceOf(subject),
        document.validateRange(new vscode.Range(line - 1, 0, endLine - 1, Infinity)),
      );
    },
  });
}

function quotation(passage: string, statement: string): string {
  return `> ${markedMarkdown(decidingPart(passage, statement), statement)}`;
}

function passageParagraphs(passage: Omit<Evidence, 'strength'>, label: string, statement: string): string[] {
  const { from, answers, excerpt } = passage;
  const heading = markdown(joined(label, from && shortOrigin(from), placeLabel(passage)));
  if (!answers) return [heading, quotation(excerpt, statement)];
  const asked = `> *${vscode.l10n.t('Asked')}:* ${markedMarkdown(answers, statement)}`;
  return [heading, `${asked}\n>\n> *${vscode.l10n.t('Answered')}:* ${markedMarkdown(excerpt, statement)}`];
}

function unsupportedParagraphs(statement: Statement): string[] {
  const [heading, said] = [unsupportedLabel(statement), statement.searched?.firstSaid];
  const possible = statement.searched?.possibleSource;
  if (possible) return passageParagraphs(possible, vscode.l10n.t('Possible source'), statement.text);
  if (!heading) return [];
  return said ? [markdown(heading), quotation(said.excerpt, statement.text)] : [markdown(`${heading}.`)];
}

/** Where a statement came from, with the evidence quoted. `lead` is Markdown to put first. */
export function provenanceOf(subject: StatementSubject, lead: readonly string[] = []): vscode.MarkdownString {
  if (hasNoBlame(subject)) return new vscode.MarkdownString(lead.join('\n\n'));
  const { statement } = subject;
  const { evidence, lineage, written, explanation, original, kept, learnedIn, copies = [] } = statement;
  const quotes = evidence
    .slice(0, MAX_QUOTES)
    .flatMap((it) => passageParagraphs(it, supportOf(it), statement.text));
  const hops = lineage.map(({ file, line }) =>
    line === null ? vscode.l10n.t('{0} (since changed)', file) : `${file}:${line}`,
  );
  const [showEvidence, showWrite, showSearched, showLineage] = Object.entries(LINKS).map(
    ([command, title]) => {
      const args = encodeURIComponent(JSON.stringify([pointerTo(subject)]));
      // A file name may hold a bracket, which would end the link.
      return `[${title}](command:${command}?${args.replaceAll('(', '%28').replaceAll(')', '%29')})`;
    },
  );
  const paragraphs = [
    ...lead,
    `**${markdown(blameOf(statement))}**`,
    original !== null && markdown(vscode.l10n.t('Edited since the write. It was: {0}', original), 600),
    ...unsupportedParagraphs(statement),
    // The explanation is omitted next to a direct quotation, where it would only repeat it.
    (quotes.length === 0 || lineage.length > 0 || !hasTranscript(statement)) && markdown(explanation, 600),
    ...quotes,
    learnedIn !== undefined && markdown(vscode.l10n.t('Learned in {0}', learnedIn)),
    copies.length > 0 &&
      markdown(
        vscode.l10n.t('One note, kept at {0}', copies.map(({ file, line }) => `${file}:${line}`).join(', ')),
        600,
      ),
    hops.length > 0 && markdown(vscode.l10n.t('Taken from earlier memory: {0}', hops.join(' ← '))),
    statement.opinion && markdown(statement.opinion.message, 600),
    kept && vscode.l10n.t('You chose to keep this text, so it is not flagged.'),
    hasTranscript(statement)
      ? joined(evidence.length > 0 && showEvidence, showWrite, showSearched, showLineage)
      : (written !== null || evidence.length > 0) && joined(showSearched, showLineage),
  ];
  const text = new vscode.MarkdownString(paragraphs.filter(Boolean).join('\n\n'));
  text.isTrusted = { enabledCommands: Object.keys(LINKS) };
  return text;
}
