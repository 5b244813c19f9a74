import { holdsSecret } from './secrets';

/** By text, and then by question. Plain data. */
export type Pages = Map<string, Record<string, unknown>>;

let open: Notebook | undefined;

/**
 * What has been worked out about the wording of today's statements, in a form that can be kept between runs.
 * Compiling the cue lists and running them over a store would otherwise take a third of an audit that finds no change.
 */
export class Notebook {
  /** Something was added or taken out since this was last cleared. */
  isChanged = false;

  constructor(readonly pages: Pages = new Map()) {}

  /** `noted` uses the notebook that was opened last. */
  open(): void {
    // eslint-disable-next-line @typescript-eslint/no-this-alias -- this is its purpose
    open = this;
  }

  /** Keeps a page for these texts and no others, so that nothing from a transcript gets one. */
  keepOnly(texts: ReadonlySet<string>): void {
    for (const text of this.pages.keys()) if (!texts.has(text)) this.isChanged = this.pages.delete(text);
    for (const text of texts) if (!this.pages.has(text) && !holdsSecret(text)) this.pages.set(text, {});
  }
}

/** `answer` must depend on nothing but the question and the text. */
export function noted<T>(question: string, text: string, answer: () => T): T {
  const page = open?.pages.get(text);
  if (!open || !page) return answer();
  if (!(question in page)) {
    page[question] = answer();
    open.isChanged = true;
  }
  return page[question] as T;
}

/** For an answer about many texts, which is kept on the page of one of them until `key` changes. */
export function notedAcross<T>(question: string, texts: Iterable<string>, key: string, answer: () => T): T {
  for (const text of texts) {
    const page = open?.pages.get(text);
    if (!open || !page) continue;
    const known = page[question] as { key: string; value: T } | undefined;
    if (known?.key === key) return known.value;
    const value = answer();
    page[question] = { key, value };
    open.isChanged = true;
    return value;
  }
  return answer();
}
