import { posix } from 'node:path';

/** A mention of a file of the same store. */
export interface Link {
  /** Relative to the store, with `/`. A dead link keeps the name that it gives. */
  readonly file: string;
  readonly form: 'markdown' | 'wiki' | 'plain';
  /** Offsets of the whole link in the text that was searched. */
  readonly start: number;
  readonly end: number;
}

/** Finds which of a store's files a name means. */
export type Resolve = (name: string) => string | undefined;

// Every repeat is bounded, so that text built to be slow stays linear.
const MARKDOWN = String.raw`\[(?:[^\[\]\n]|\[[^\[\]\n]{0,100}\]){0,300}\]\(\s?(<[^<>\n]{1,400}>|(?:[^()\n]|\([^()\n]{0,50}\)){1,400})\)`;
const WIKI = String.raw`\[\[([^\[\]\n|#]{1,300})(?:[|#][^\[\]\n]{0,300})?\]\]`;
const PLAIN = String.raw`(?<![\p{L}\p{N}_./\\-])\x60?([\p{L}\p{N}_./-]{1,200}\.md)\x60?(?![\p{L}\p{N}_/-])`;
const LINK = new RegExp(`${MARKDOWN}|${WIKI}|${PLAIN}`, 'giu');

/** More words than this before the first link make a note that cites a file, not an index line. */
const MAX_LABEL_WORDS = 4;

/** An exact name wins; otherwise case and Unicode form are ignored, as on macOS and Windows. */
export function resolverFor(files: readonly string[]): Resolve {
  const fold = (name: string): string => name.normalize('NFC').toLowerCase();
  const exact = new Set(files);
  const folded = new Map(files.map((file) => [fold(file), file]));
  return (name) => (exact.has(name) ? name : folded.get(fold(name)));
}

/** The links in text of the file `from`. Those that leave the store are left out. */
export function linksIn(text: string, from: string, resolve: Resolve): Link[] {
  const links: Link[] = [];
  for (const match of text.matchAll(LINK)) {
    const [whole, target, wiki, plain] = match;
    const form = target !== undefined ? 'markdown' : wiki !== undefined ? 'wiki' : 'plain';
    const name = target !== undefined ? pathOf(target) : (plain ?? wiki?.trim().replace(/(\.md)?$/i, '.md'));
    if (name === undefined || !/\.md$/i.test(name) || /^(?:[a-z][a-z\d+.-]*:|[/~])/i.test(name)) continue;
    const inStore = posix.join(posix.dirname(from), name);
    if (inStore.startsWith('../')) continue;
    // A bare name that is not in the store is a file of the workspace, not a dead link.
    const file = resolve(inStore) ?? (form === 'plain' ? undefined : inStore);
    if (file !== undefined && file !== from) {
      links.push({ file, form, start: match.index, end: match.index + whole.length });
    }
  }
  return links;
}

function pathOf(target: string): string {
  const path = target
    .trim()
    .replace(/\s["'].*$/, '')
    .replace(/^<|>$/g, '')
    .replace(/#.*$/, '')
    .replaceAll('\\', '/');
  return path.replace(/(?:%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
}

/** Whether a statement of the index is there to point at a file. */
export function isIndexLine(text: string, links: readonly Link[]): boolean {
  const [first] = links;
  if (!first) return false;
  if (text.startsWith('|')) return true;
  return (text.slice(0, first.start).match(/\p{L}+/gu)?.length ?? 0) <= MAX_LABEL_WORDS;
}
