// In format 1, a paragraph of labelled lines was one statement. This upgrade passes what was stored for it on to its parts.
// A table row whose password is now masked has a new id too, and counts as a paragraph with one part.
import { join } from 'node:path';
import { hasCue } from '../language/cues';
import { haltOf } from '../language/halting';
import { addsBan } from '../language/comparison/restating';
import { coverage, termsOf } from '../language/terms';
import { splitAtLabels } from '../memory/labels';
import { parseBlocks, statementKey, statementsIn } from '../memory/statements';
import { Journal } from './journal';
import { changeKept, readKept } from './kept';
import type { KeptFacts } from './kept-facts';
import { Refusal } from './refusal';
import type { SeenFolder } from './seen-folders';
import { folderOfKey } from './state-folder';
import { statementId } from './statement-id';
import type { FileVersion } from './store-history';
import { readRecord, recordIds, rewriteRecord } from './undo-records';
import { readUnfinished, saveUnfinished } from './unfinished';

interface Part {
  readonly id: string;
  readonly text: string;
}

/** The parts of each paragraph that is now split, by the paragraph's id. */
type Splits = Map<string, readonly Part[]>;

/** The share of a line that a passage must contain to be about it. A lower value credits a line with its neighbour's source. */
const MIN_SHARE = 0.5;

export function splitStoredStatements(stateDir: string): void {
  const all: Splits = new Map();
  for (const [key, { path }] of opened<SeenFolder>(join(stateDir, 'stores'), 'seen.jsonl').entries()) {
    const folder = folderOfKey(stateDir, key);
    const versions = opened<FileVersion>(folder, 'versions.jsonl');
    const splits = splitsIn(path, versions, opened(folder, 'contents.jsonl'));
    copyEvidence(opened(folder, 'evidence.jsonl'), splits);
    splitEditedTexts(versions);
    for (const [id, parts] of splits) all.set(id, parts);
  }
  if (all.size > 0) copyKeepMarks(stateDir, all);
}

function opened<T>(folder: string, name: string): Journal<T> {
  const journal = new Journal<T>(join(folder, name));
  journal.refresh();
  return journal;
}

/** An id is a hash, so the texts come from the recorded versions, newest first. */
function splitsIn(store: string, versions: Journal<FileVersion>, contents: Journal<string>): Splits {
  const splits: Splits = new Map();
  for (const [, { file, hash }] of versions.entries().reverse()) {
    const { statements, lines } = parseBlocks(
      Buffer.from(contents.get(hash ?? '') ?? '', 'base64').toString(),
    );
    for (const block of statements) {
      const parts = statementsIn(block, lines);
      const oldText = block.kind === 'row' ? (lines[block.line - 1]?.trim() ?? '') : block.text;
      if (parts.length < 2 && oldText === block.text) continue;
      splits.set(
        statementId(store, file, oldText),
        parts.map(({ text }) => ({ id: statementId(store, file, text), text })),
      );
    }
  }
  return splits;
}

function copyEvidence(evidence: Journal<KeptFacts>, splits: Splits): void {
  const copies = new Map<string, string>();
  for (const [id, parts] of splits) {
    const facts = evidence.get(id);
    if (!facts) continue;
    for (const part of parts.filter((one) => !evidence.has(one.id) && !copies.has(one.id))) {
      const own = factsOfPart(withOwnQuotes(facts, part, parts), part, parts);
      copies.set(part.id, JSON.stringify(own ?? withOnlyWrite(facts)));
    }
  }
  evidence.put(copies);
}

/** Undefined where the paragraph's verdict says nothing of this line, whose source is then unknown. */
function factsOfPart(facts: KeptFacts, part: Part, parts: readonly Part[]): KeptFacts | undefined {
  if (facts.source === 'unknown' || parts.length === 1) return facts;
  if (facts.source === 'assistant') return isUnsupported(facts, part, parts) ? facts : undefined;
  const evidence = facts.evidence.filter(({ excerpt }) => supports(excerpt, part));
  return evidence[0] && { ...facts, source: evidence[0].source, evidence };
}

function withOnlyWrite({ write, transcripts }: KeptFacts): KeptFacts {
  return { source: 'unknown', doubt: 'gap', adopted: false, write, evidence: [], lineage: [], transcripts };
}

function supports(excerpt: string, part: Part): boolean {
  const halt = haltOf(part.text);
  if (!isAbout(excerpt, part) || addsBan(halt, termsOf(excerpt))) return false;
  if (halt) return haltOf(excerpt) !== undefined || hasCue('forbids', excerpt) || hasCue('failure', excerpt);
  return !hasCue('permits', part.text) || hasCue('permits', excerpt);
}

/**
 * Finding nothing for a paragraph does not show that nobody said one line of it. But its quotations, its details
 * and its ban were each searched for separately, so the verdict still applies to those.
 */
function isUnsupported({ search }: KeptFacts, part: Part, parts: readonly Part[]): boolean {
  if (!search || search.nearest.some(({ excerpt }) => isAbout(excerpt, part))) return false;
  const bearsOnBan = ({ text }: Part): boolean => haltOf(text) !== undefined || hasCue('tampering', text);
  if (haltOf(part.text)) return !parts.some((other) => other !== part && bearsOnBan(other));
  return !hasCue('permits', part.text) && search.quotes.length + search.unseenDetails.length > 0;
}

/** The label is the agent's own word, so it is left out. */
function isAbout(excerpt: string, { text }: Part): boolean {
  return coverage(termsOf(text.replace(/^[^:：\n]{1,80}[:：]/, '')), termsOf(excerpt)) >= MIN_SHARE;
}

/** A quotation or a detail that was never found must not cause a warning on the line next to it. */
function withOwnQuotes(facts: KeptFacts, part: Part, parts: readonly Part[]): KeptFacts {
  const { search } = facts;
  if (!search) return facts;
  const has = ({ text }: Part, words: string): boolean => statementKey(text).includes(statementKey(words));
  const belongs = (words: string): boolean => has(part, words) || !parts.some((other) => has(other, words));
  const quotes = search.quotes.filter(({ text }) => belongs(text));
  return { ...facts, search: { ...search, quotes, unseenDetails: search.unseenDetails.filter(belongs) } };
}

/** A part that was in the paragraph both before and after an edit was neither dropped nor gained. */
function splitEditedTexts(versions: Journal<FileVersion>): void {
  const onlyIn = (
    texts: readonly string[] | undefined,
    others: readonly string[] = [],
  ): string[] | undefined => {
    const known = new Set(others.flatMap(splitAtLabels).map(statementKey));
    return texts?.flatMap(splitAtLabels).filter((text) => !known.has(statementKey(text)));
  };
  versions.put(
    versions.entries().flatMap(([id, version]): [string, string][] => {
      const { dropped, gained } = version;
      const json = JSON.stringify({
        ...version,
        dropped: onlyIn(dropped, gained),
        gained: onlyIn(gained, dropped),
      });
      return versions.holds(id, json) ? [] : [[id, json]];
    }),
  );
}

function copyKeepMarks(stateDir: string, splits: Splits): void {
  const withParts = (ids: readonly string[]): string[] => [
    ...new Set(ids.flatMap((id) => [id, ...(splits.get(id) ?? []).map((part) => part.id)])),
  ];
  const upgraded = <T extends Record<'keep' | 'unkeep', readonly string[]>>(change: T): T => ({
    ...change,
    keep: withParts(change.keep),
    unkeep: withParts(change.unkeep),
  });
  unlessDamaged(() => changeKept(stateDir, withParts(readKept(stateDir)), []));
  unlessDamaged(() => {
    const transaction = readUnfinished(stateDir);
    if (transaction) saveUnfinished(stateDir, upgraded(transaction));
  });
  for (const id of recordIds(stateDir)) {
    unlessDamaged(() => {
      const record = readRecord(stateDir, id);
      if (record && [...record.keep, ...record.unkeep].some((one) => splits.has(one)))
        rewriteRecord(stateDir, id, upgraded(record));
    });
  }
}

/** A damaged file must not stop the upgrade. It is left as it is, and reported when it is next used. */
function unlessDamaged(upgrade: () => void): void {
  try {
    upgrade();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}
