import { memoized } from '../language/memoized';
import { hashOf } from '../language/plain-words';
import { coverage } from '../language/terms';
import type { Note } from '../transcript/sessions';
import { hasBit, setBit } from './bits';
import { split } from './passages';

/** The share of a passage's matching terms that one line of the agent's must hold, to be that passage. */
const SAME_PASSAGE = 0.8;
/** Enough to rule out most notes of a thousand terms without reading them again. */
const SKETCH_BITS = 4096;
/** In characters. A note that may hold one passage is soon asked about the next. */
const MAX_REMEMBERED_LENGTH = 2_000_000;

const sketches = new WeakMap<Note, Uint8Array>();

const termsBySentence = memoized(
  (text) => split(text).map(({ words }) => words.flatMap(({ term }) => term ?? [])),
  MAX_REMEMBERED_LENGTH,
);

/** Tells whether a note holds the terms within `span` sentences. */
export function noteMatcher(terms: ReadonlySet<string>, span: number): (note: Note) => boolean {
  const bits = [...terms].map((term) => ({ term, bit: bitOf(term) }));
  const isEnough = (held: readonly string[]): boolean => coverage(terms, new Set(held)) >= SAME_PASSAGE;
  return (note) => {
    const sketch = sketches.get(note);
    const maybe = sketch && bits.filter(({ bit }) => hasBit(sketch, bit));
    if (maybe && !isEnough(maybe.map(({ term }) => term))) return false;
    const texts = note.texts().map(termsBySentence);
    if (!sketch && texts.length > 0) sketches.set(note, sketchOf(texts));
    return texts.some((sentences) => {
      const held = sentences.map((own) => own.filter((term) => terms.has(term)));
      return held.some((own, at) => own.length > 0 && isEnough(held.slice(at, at + span).flat()));
    });
  };
}

function sketchOf(texts: readonly string[][][]): Uint8Array {
  const sketch = new Uint8Array(SKETCH_BITS / 8);
  for (const terms of texts.flat()) {
    for (const bit of terms.map(bitOf)) setBit(sketch, bit);
  }
  return sketch;
}

function bitOf(term: string): number {
  return (hashOf(term) >>> 8) % SKETCH_BITS;
}
