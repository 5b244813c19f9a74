import { hasCue } from '../language/cues';
import { sentencesOf } from '../language/sentences';
import { isFromAnotherSession, type Message } from '../transcripts/event';

const ADDRESS =
  /\bhttps?:\/\/[^\s<>"'`)\]|，。]{4,500}|\b[\w.+-]{1,64}@[a-z][\w-]{0,63}(?:\.[a-z]{2,20}){1,4}\b|(?<![\w.])[12]?\d{1,2}(?:\.[12]?\d{1,2}){3}\b(?!\.\d)/gi;
/** A path from the root or home, or a relative one with a file extension. A lone name or `and/or` does not count. */
const PATH =
  /(?<![^\s`'"(=:])(?:~|[A-Z]:|\/(?:etc|var|opt|usr|srv|mnt|home|data|tmp|Users|Volumes|Library|root|media))(?:[/\\][\w.@+-]{1,100}){1,20}(?![\w.@+/\\-]{0,100}[*<{$])|(?<![^\s`'"(=:])\/?(?:[\w.@+-]{1,100}\/){1,20}[\w@+-][\w.@+-]{0,100}\.[a-z][a-z\d]{0,7}(?![\w/*])/g;
/** A note that is named with no folder. Names in capitals, such as `README.md`, are in any project. */
const NOTE_NAME = /(?<![^\s`(])[a-z\d][a-z\d_-]{0,100}\.md(?![\w/-])/g;
const PLACEHOLDER =
  /[<>{}*$…]|\.\.\.|\b(?:foo|bar|baz|xxx|your|my)[\b_./-]|path\/to|^\/tmp\/|localhost|127\.0\.0\.1|0\.0\.0\.0|example\.(?:com|org)|YYYY|NNN/i;

/** The paths and addresses that a statement gives as fact. */
export function detailsIn(statement: string): string[] {
  if (!/[/\\@]|\d\.\d|\.md/.test(statement)) return [];
  const details = sentencesOf(statement.replace(/\]\([^()\s:]{1,400}\)/g, ']')).flatMap(({ text }) => {
    const rest = text.replace(ADDRESS, ' ');
    const found = [text.match(ADDRESS), rest.match(PATH), rest.match(NOTE_NAME)].flatMap((all) => all ?? []);
    const prose = found.reduce((words, detail) => words.replace(detail, 'x'), text);
    if (found.length === 0 || hasCue('hypothetical', prose)) return [];
    // Beside a label or in an order, a relative path often names a file that is yet to be made.
    return hasCue('locates', prose) ? found : found.filter((detail) => !isRelative(detail));
  });
  const trimmed = details.map((detail) => detail.replace(/[.,;:!?]+$/, ''));
  return [...new Set(trimmed)].filter(
    (detail) => !PLACEHOLDER.test(detail) && !/^\w+\.\w+\/\w+\.\w+$/.test(detail),
  );
}

export function pathsIn(statement: string): string[] {
  return statement.match(PATH) ?? [];
}

export function fileNamesIn(statement: string): string[] {
  return pathsIn(statement).flatMap((path) => /[^/\\]+\.\w+$/.exec(path)?.[0] ?? []);
}

function isRelative(detail: string): boolean {
  return /\/|\.md$/.test(detail) && !/^(?:[~/]|\w+:)/.test(detail);
}

/** The part of a detail to search for. Output often leaves off the scheme or the home folder. */
function needleOf(detail: string): string {
  return detail.replace(/^https?:\/\/(?:www\.)?|^[~.]\/|#.*$|\/$/g, '').replaceAll('\\', '/');
}

/** Whether a call names the detail itself. */
function namesDetail(about: string, detail: string): boolean {
  return about.replaceAll('\\', '/').includes(needleOf(detail));
}

/** Whether a text shows the detail, other than in a complaint that it is missing. */
function showsDetail(text: string, about: string, detail: string): boolean {
  const needle = needleOf(detail);
  const [name = needle, folder] = needle.split('/').reverse();
  const at = text.indexOf(name);
  if (at < 0) return false;
  const line = text
    .slice(Math.max(at - 200, text.lastIndexOf('\n', at) + 1), at + name.length + 80)
    .split('\n')[0];
  if (/no such file|not found|does not exist|cannot (?:access|find|open)/i.test(line ?? '')) return false;
  const isAddress = /^https?:/.test(detail);
  const needs = isAddress ? needle.split('/')[0] : folder;
  return needs === undefined || text.includes(needs) || about.includes(needs);
}

/** Crosses off the details that a text shows to be real. */
export function crossOffDetails(
  details: { readonly unseenDetails: Set<string>; readonly recalledDetails: Set<string> },
  { author, speaker, text, about = '', failed, tool, toolKind }: Message,
): void {
  if (author === 'model' && !isFromAnotherSession({ speaker })) return;
  for (const detail of details.unseenDetails) {
    if (author === 'memory') {
      if (showsDetail(text, about, detail)) details.recalledDetails.add(detail);
    } else if (tool !== undefined && namesDetail(about, detail)) {
      // Output repeats what its call named, so only success counts. That covers a file that the model made.
      const isRead = toolKind === 'read' || author === 'echo';
      const worked =
        !failed &&
        (isRead || !(/^\s*(?:echo|printf)\b[^>]*$/.test(about) || hasCue('failure', text.slice(0, 200))));
      if (worked) details.unseenDetails.delete(detail);
    } else if (author !== 'echo' && showsDetail(text, about, detail)) details.unseenDetails.delete(detail);
  }
}
