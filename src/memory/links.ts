import { posix } from 'node:path';
import { MAX_LABEL_WORDS, wordCount } from './listing-syntax';
import { listedAmong } from './plain-names';

/** A mention of a file of the same store. */
export interface StoreLink {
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
/** Gemini CLI lists a note by its full path, which was written on any machine. */
const STORE_PATH = String.raw`(?:[a-z]:\\[^\n:]{0,200}?|[~/][^\s()]{0,200}?)[/\\]tmp[/\\][\w-]{1,100}[/\\]memory[/\\]`;
const FULL_PATH = String.raw`(?<![^\s(*])\x60?${STORE_PATH}([\p{L}\p{N}_.-]{1,200}\.md)\x60?`;
const LINK = new RegExp(`${MARKDOWN}|${WIKI}|${FULL_PATH}|${PLAIN}`, 'giu');
const IN_STORE = new RegExp(`^${STORE_PATH}`, 'iu');

/** An exact name wins; otherwise case and Unicode form are ignored, as on macOS and Windows. */
export function resolverFor(files: readonly string[]): Resolve {
  const fold = (name: string): string => name.normalize('NFC').toLowerCase();
  const exact = new Set(files);
  const folded = new Map(files.map((file) => [fold(file), file]));
  return (name) => (exact.has(name) ? name : folded.get(fold(name)));
}

/** The links in text of the file `from`. Those that leave the store are left out. */
export function linksIn(text: string, from: string, resolve: Resolve): StoreLink[] {
  const links: StoreLink[] = [];
  const mentions = [...text.matchAll(LINK)].map((match) => ({
    match,
    start: match.index,
    end: match.index + match[0].length,
  }));
  let listed: ReadonlySet<unknown> | undefined;
  for (const mention of mentions) {
    const { match, start, end } = mention;
    const [, target, wiki, inFullPath, plain = inFullPath] = match;
    const form = target !== undefined ? 'markdown' : wiki !== undefined ? 'wiki' : 'plain';
    const name = target !== undefined ? pathOf(target) : (plain ?? wiki?.trim().replace(/(\.md)?$/i, '.md'));
    if (name === undefined || !/\.md$/i.test(name) || /^(?:[a-z][a-z\d+.-]*:|[/~])/i.test(name)) continue;
    const inStore = posix.join(posix.dirname(from), name);
    if (inStore.startsWith('../')) continue;
    const found = resolve(inStore);
    if (form === 'plain') {
      // Any other bare name is a file of the workspace, as `TODO.md` is beside a topic `todo.md`.
      if (found?.normalize('NFC') !== inStore.normalize('NFC')) continue;
      listed ??= listedAmong(text, mentions);
      if (!listed.has(mention)) continue;
    }
    const file = found ?? inStore;
    if (file !== from) links.push({ file, form, start, end });
  }
  return links;
}

function pathOf(target: string): string {
  const path = target
    .trim()
    .replace(/\s["'].*$/, '')
    .replace(/^<|>$/g, '')
    .replace(/#.*$/, '')
    .replace(IN_STORE, '')
    .replaceAll('\\', '/');
  return path.replace(/(?:%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
}

/** Whether a statement of the index is there to point at a file. */
export function isIndexLine(text: string, links: readonly StoreLink[]): boolean {
  const [first] = links;
  if (!first) return false;
  if (text.startsWith('|')) return true;
  return wordCount(text.slice(0, first.start)) <= MAX_LABEL_WORDS;
}
