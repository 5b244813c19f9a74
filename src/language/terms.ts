// Weighs and compares the terms of texts.
import { GENERIC_TERMS } from './stems';
import { lexemesOf } from './words';

/** The weight of a generic term. A specific one weighs 1. */
const GENERIC_WEIGHT = 0.4;

/** The terms of a statement, without the file names that its links point to. */
export function termsOf(text: string): Set<string> {
  const terms = new Set<string>();
  for (const { term } of lexemesOf(text.replace(/\]\([^()\s:]{1,400}\)/g, ']'))) {
    if (term !== undefined) terms.add(term);
  }
  return terms;
}

export function isSpecific(term: string): boolean {
  return !GENERIC_TERMS.has(term);
}

export function weightOfTerm(term: string): number {
  return GENERIC_TERMS.has(term) ? GENERIC_WEIGHT : 1;
}

export function weightOf(terms: Iterable<string>): number {
  let weight = 0;
  for (const term of terms) weight += weightOfTerm(term);
  return weight;
}

export function shared(terms: ReadonlySet<string>, others: ReadonlySet<string>): string[] {
  const both: string[] = [];
  for (const term of terms) if (others.has(term)) both.push(term);
  return both;
}

/** The share of the weight of `terms` that is also in `others`, from 0 to 1. */
export function coverage(terms: ReadonlySet<string>, others: ReadonlySet<string>): number {
  let covered = 0;
  let whole = 0;
  for (const term of terms) {
    const weight = weightOfTerm(term);
    whole += weight;
    if (others.has(term)) covered += weight;
  }
  return whole === 0 ? 0 : covered / whole;
}
