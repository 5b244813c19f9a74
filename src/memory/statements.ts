import MarkdownIt, { type Token } from 'markdown-it';
import { hasCue } from '../language/cues';
import { haltOf, opensBans } from '../language/halting';
import { memoized } from '../language/memoized';
import { maskedColumns } from '../language/secrets';
import { linesOf } from './document';
import { frontmatterOf, type Frontmatter } from './frontmatter';
import { splitAtLabels } from './labels';
import { exceededLimit, MAX_QUOTATION_NESTING } from './limits';
import { forParsing, withoutCitation, type Citation } from './promotions';

export type StatementKind = 'description' | 'paragraph' | 'item' | 'row' | 'heading';

/** Lines are 1-based and inclusive. */
export interface ParsedStatement {
  readonly kind: StatementKind;
  readonly line: number;
  readonly endLine: number;
  /** Its Markdown, without the list marker, quote marker or indent. */
  readonly text: string;
  /** For a list item: the heading or lead-in that makes it a ban, such as `Do not use`. */
  readonly bannedBy?: string;
  /** It is an open task, or stands under a heading or lead-in for plans or examples. */
  readonly isHypothetical?: true;
  readonly citation?: Citation;
}

export interface ParsedHeading {
  readonly line: number;
  readonly level: number;
  readonly text: string;
}

export interface ParsedDocument {
  readonly lines: readonly string[];
  readonly frontmatter: Frontmatter | undefined;
  readonly headings: readonly ParsedHeading[];
  readonly statements: readonly ParsedStatement[];
  /** The first line that is nested past the limit. What follows it may be missing. */
  readonly tooDeepAt: number | undefined;
}

/** The parser stops at this nesting level. */
const MAX_LEVEL = MAX_QUOTATION_NESTING + 1;

// The model reads the source, not a rendering. So indented text, HTML, link definitions and
// a paragraph above `---` all stay statements.
const markdown = new MarkdownIt({ html: false, maxNesting: MAX_LEVEL }).disable([
  'code',
  'lheading',
  'reference',
  'inline',
]);

export const parseMemory = memoized((text): ParsedDocument => {
  const parsed = parseBlocks(text);
  return { ...parsed, statements: parsed.statements.flatMap((block) => statementsIn(block, parsed.lines)) };
});

/** A paragraph or a list item holds one statement for each line with its own label. */
export function statementsIn(block: ParsedStatement, lines: readonly string[]): ParsedStatement[] {
  return splitInto(block, splitAtLabels(block.text), lines);
}

/** Splits a statement before line `start` and before line `end`, counted from 0. */
export function splitAround<T extends ParsedStatement>(
  statement: T,
  { start, end }: { readonly start: number; readonly end: number },
  lines: readonly string[],
): T[] {
  const own = statement.text.split('\n');
  const parts = [own.slice(0, start), own.slice(start, end), own.slice(end)].map((part) =>
    part.join('\n').trim(),
  );
  return splitInto(statement, parts.filter(Boolean), lines);
}

function splitInto<T extends ParsedStatement>(
  block: T,
  parts: readonly string[],
  lines: readonly string[],
): T[] {
  if (parts.length < 2 || (block.kind !== 'paragraph' && block.kind !== 'item')) return [block];
  // The parser drops blank lines from a block's text, so each part is looked up among the lines with text.
  const filled = lines
    .slice(block.line - 1, block.endLine)
    .flatMap((line, at) => (/[^\s>]/.test(line) ? block.line + at : []));
  let next = 0;
  return parts.map((text) => {
    const line = filled[next] ?? block.endLine;
    next += text.split('\n').filter((one) => /[^\s>]/.test(one)).length;
    return { ...block, line, endLine: filled[next - 1] ?? block.endLine, text };
  });
}

/** Each paragraph and list item is one statement here, whatever labels it has. */
export function parseBlocks(text: string): ParsedDocument {
  const lines = linesOf(text);
  if (exceededLimit(text))
    return { lines, frontmatter: undefined, headings: [], statements: [], tooDeepAt: undefined };
  const frontmatter = frontmatterOf(lines);
  const body = lines.map((line, index) =>
    frontmatter && index + 1 >= frontmatter.line && index < frontmatter.endLine ? '' : forParsing(line),
  );
  const { headings, statements, tooDeepAt } = blocksOf(body);
  const description = frontmatter?.fields.get('description');
  if (description?.value) {
    const { line, endLine, value } = description;
    statements.unshift({ kind: 'description', line, endLine, text: value });
  }
  return { lines, frontmatter, headings, statements, tooDeepAt };
}

function blocksOf(lines: readonly string[]): {
  headings: ParsedHeading[];
  statements: ParsedStatement[];
  tooDeepAt: number | undefined;
} {
  const headings: ParsedHeading[] = [];
  const statements: ParsedStatement[] = [];
  const source = lines.join('\n');
  const tokens = markdown.parse(source, {});
  // A row is shown without its table's headings, so later masking could not tell that a cell is a password.
  let rows: readonly string[] | undefined;
  let openItems = 0;
  let inTableBody = false;
  /** What introduces each open list, innermost last. */
  const leadIns: Context[] = [];
  let section: Context = {};
  tokens.forEach((token, at) => {
    if (token.type.endsWith('_list_open')) leadIns.push(contextOf(leadInBefore(tokens, at)));
    if (token.type.endsWith('_list_close')) leadIns.pop();
    if (token.type.startsWith('list_item_')) openItems += token.nesting;
    if (token.type.startsWith('tbody_')) inTableBody = token.nesting > 0;
    if (!token.map) return;
    const [line, endLine] = [token.map[0] + 1, token.map[1]];
    const text = tokens[at + 1]?.content ?? '';
    if (token.type === 'heading_open') {
      headings.push({ line, level: token.markup.length, text });
      section = contextOf(text);
      if (haltOf(text)) statements.push({ kind: 'heading', line, endLine, text });
    } else if (token.type === 'tr_open' && inTableBody) {
      rows ??= maskedColumns(source).split('\n');
      statements.push({ kind: 'row', line, endLine, text: rows[line - 1]?.trim() ?? '' });
    } else if (token.type === 'paragraph_open') {
      const own = text.replace(/\n[ \t]+/g, '\n');
      const start = openItems > 0 && tokens[at - 1]?.type === 'paragraph_close' && statements.pop();
      const { bannedBy, isHypothetical = section.isHypothetical } = leadIns.at(-1) ?? {};
      statements.push(
        start
          ? { ...start, endLine, text: `${start.text}\n\n${own}` }
          : {
              kind: openItems > 0 ? 'item' : 'paragraph',
              line,
              endLine,
              ...withoutCitation(own),
              ...(bannedBy !== undefined && !ALTERNATIVE.test(own) && { bannedBy }),
              ...((isHypothetical ?? own.startsWith('[ ] ')) && { isHypothetical: true }),
            },
      );
    }
  });
  const tooDeep = tokens.find(
    ({ type, level }) => level + 1 >= MAX_LEVEL && /^(?:list_item|blockquote)_open$/.test(type),
  );
  return { headings, statements, tooDeepAt: tooDeep?.map ? tooDeep.map[0] + 1 : undefined };
}

type Context = Pick<ParsedStatement, 'bannedBy' | 'isHypothetical'>;

/** An item that says what to do in place of the banned ones. */
const ALTERNATIVE = /^[*_]*(?:✅|✔|✓|instead\b|(?:do|good|ok)[*_]*:)/i;
/** A longer line is a statement of its own, and does not just introduce a list. */
const MAX_LEAD_IN_LENGTH = 120;

/** The heading, or the last line of the paragraph, that comes right before a token. */
function leadInBefore(tokens: readonly Token[], at: number): string {
  const text = tokens[at - 2]?.content ?? '';
  const isProse = /^(?:heading|paragraph)_close$/.test(tokens[at - 1]?.type ?? '');
  return isProse ? text.slice(text.lastIndexOf('\n') + 1) : '';
}

function contextOf(leadIn: string): Context {
  if (leadIn === '' || leadIn.length > MAX_LEAD_IN_LENGTH) return {};
  const words = wordsOfLeadIn(leadIn);
  if (opensBans(words)) return { bannedBy: words };
  return hasCue('hypothetical', `${words}:`) ? { isHypothetical: true } : {};
}

function wordsOfLeadIn(leadIn: string): string {
  return leadIn.replaceAll('*', '').replace(/[\s:：.…]+$/, '');
}

/** The list items that are bans only because of this heading or lead-in. `statements` are those of its entry. */
export function itemsBannedBy<T extends ParsedStatement>(leadIn: T, statements: readonly T[]): T[] {
  const lastWords = ({ text }: T): string => wordsOfLeadIn(text.slice(text.lastIndexOf('\n') + 1));
  const words = lastWords(leadIn);
  const later = statements.slice(statements.indexOf(leadIn) + 1);
  const end = later.findIndex((one) => one.kind !== 'item' || lastWords(one) === words);
  return (end < 0 ? later : later.slice(0, end)).filter(({ bannedBy }) => bannedBy === words);
}

/** What a statement tells its reader: its text, after any lead-in that makes it a ban. */
export function withLeadIn({ text, bannedBy }: Pick<ParsedStatement, 'text' | 'bannedBy'>): string {
  return bannedBy === undefined || haltOf(text) ? text : `${bannedBy}: ${text}`;
}

/** Most statements have only single spaces, and no character that can be composed. */
const NEEDS_FOLDING = /[^ -~\u00a1-\u02ff\u2010-\u2027\u2190-\u21ff]| {2}|^ | $/;

/** What makes two statements the same text, however they are wrapped or indented. */
export function statementKey(text: string): string {
  if (!NEEDS_FOLDING.test(text)) return text;
  return text
    .normalize('NFC')
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .trim();
}
