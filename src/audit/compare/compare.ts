import { t } from '@vscode/l10n';
import { addTo } from '../../language/groups';
import type { ParsedStatement } from '../../memory/statements';
import { UNTRACED } from '../../provenance/trace';
import type { PlacedStatement, Successor } from '../../rewrites/fate';
import { fatesOf } from '../../rewrites/fates';
import { lossFindings, newOrderFindings } from '../../rewrites/findings';
import { correctedBySources } from '../../rewrites/inherited-source';
import type { Provenance, ProvenanceOf } from '../../rules/provenance';
import { urgencyOf } from '../../rules/rule';
import type { Finding, Statement, Store } from '../report';
import { judgeStatements, type StatementOptions, type StoreDocuments } from '../statements';
import { withLocks } from './changed-locks';
import type { ComparedStatement, Rewrite, SourcedStatement } from './comparison';
import type { ComparedStore, ComparisonInput } from './input';
import { ownProvenanceOf, provenanceOfSuccessor, searchNewStatements } from './sources';

export async function compare(rewrite: ComparisonInput, judging: StatementOptions): Promise<Rewrite> {
  const { before, after } = rewrite;
  const fates = fatesOf(before.store.entries, after.store.entries);
  const successors = fates.successors.map((successor) => correctedBySources(successor, before.provenanceOf));
  const { found, gaps } = await searchNewStatements(successors, rewrite);
  const known = new Map<ParsedStatement, Provenance>(
    successors.map((successor) => [
      successor.statement,
      provenanceOfSuccessor(successor, found.get(successor), rewrite),
    ]),
  );
  const was = new AuditedStore(before.store, before.provenanceOf, judging);
  const now = new AuditedStore(after.store, (statement) => known.get(statement) ?? UNTRACED, judging);
  const lost = lossFindings({ ...fates, successors }, before.provenanceOf, judging.settings);
  const lostParts = new Map<ParsedStatement, Finding[]>();
  for (const [{ successor }, findings] of lost)
    if (successor) for (const finding of findings) addTo(lostParts, successor.statement, finding);

  const sessions = rewrite.read.length;
  const rowOf = (successor: Successor): ComparedStatement => {
    const { findings, ...traced } = now.of(successor);
    const verdict = found.get(successor)?.verdict;
    const isExplained = ownProvenanceOf(successor, after).write !== undefined || findings.some(isAccusation);
    const halts = isExplained
      ? []
      : newOrderFindings(successor, before.provenanceOf, verdict && { verdict, sessions }, judging.settings);
    const isUnsupported = successor.fate === 'new' && traced.source === 'assistant' && !traced.written;
    return {
      ...traced,
      ...(isUnsupported && {
        explanation:
          sessions === 1
            ? t('No user message or tool result in {0} session supports this.', sessions)
            : t('No user message or tool result in {0} sessions supports this.', sessions),
      }),
      fate: successor.fate,
      ancestors: successor.parents.map((parent) => ({
        ...was.traced(parent),
        match: parent.isLoose ? 'loose' : 'close',
      })),
      findings: [...findings, ...halts, ...(lostParts.get(successor.statement) ?? [])],
    };
  };
  const dropped = [...lost].flatMap(([loss, findings]): ComparedStatement[] =>
    loss.successor ? [] : [{ ...was.traced(loss), fate: 'dropped', ancestors: [], findings }],
  );
  const { statements, findings } = withLocks([...successors.map(rowOf), ...dropped], rewrite, judging);
  return {
    version: 1,
    before: before.name,
    after: after.name,
    statements: statements.map((one) => ({
      ...one,
      findings: one.findings.toSorted((a, b) => urgencyOf(a) - urgencyOf(b)),
    })),
    findings: [...findings, ...now.findings],
    sessions: found.size > 0 ? sessions : null,
    gaps,
    documents: { before: textsOf(before), after: textsOf(after) },
  };
}

function textsOf({ store }: ComparedStore): Rewrite['documents']['before'] {
  return store.documents.map(({ file, text }) => ({ file, text }));
}

function isAccusation({ rule }: Finding): boolean {
  return rule === 'promoted-outside' || rule === 'outside-instruction';
}

/** The statements and findings of one store, as a report has them. */
class AuditedStore {
  readonly #statements = new Map<string, Statement>();
  readonly findings: Store['findings'];

  constructor(store: StoreDocuments, trace: ProvenanceOf, judging: StatementOptions) {
    const [audited] = judgeStatements([store], trace, judging);
    for (const { file, statements } of audited?.entries ?? [])
      for (const statement of statements)
        this.#statements.set(`${file}\0${statement.line}\0${statement.text}`, statement);
    this.findings = audited?.findings ?? [];
  }

  of(placed: PlacedStatement): SourcedStatement & Pick<Statement, 'findings'> {
    return { ...this.traced(placed), findings: this.#find(placed).findings };
  }

  traced(placed: PlacedStatement): SourcedStatement {
    const { line, endLine, text, halting, written, source, explanation, evidence } = this.#find(placed);
    return { file: placed.entry.file, line, endLine, text, halting, written, source, explanation, evidence };
  }

  #find({ entry, statement }: PlacedStatement): Statement {
    return this.#statements.get(`${entry.file}\0${statement.line}\0${statement.text}`) as Statement;
  }
}
