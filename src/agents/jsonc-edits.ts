// Edits of JSON with comments that touch no other byte. The library's own `modify` reformats the lines
// around an edit and drops comments next to a removal, so only its parser and scanner are used.
import { t } from '@vscode/l10n';
import {
  createScanner,
  findNodeAtLocation,
  parseTree,
  printParseErrorCode,
  type JSONPath,
  type Node,
  type ParseError,
} from 'jsonc-parser';

/** What is wrong with a settings file, as the rest of a sentence that starts with its name. */
export class BadSettings extends Error {}

/**
 * The objects and lists that were missing (null) or empty (their text) before Memblame added to them, by
 * dotted path, with '' for the whole file. A removal uses this to restore the original bytes.
 */
export type EmptyContainers = Readonly<Record<string, string | null>>;

export interface SettingsDraft {
  /** Null if the file does not exist. */
  readonly text: string | null;
  readonly emptyContainers: EmptyContainers;
}

/** Undefined for a file that holds no value. Throws `BadSettings` unless it holds an object. */
export function treeOf(text: string | null): Node | undefined {
  const errors: ParseError[] = [];
  const source = (text ?? '').replace(/^\uFEFF/, ' ');
  const root = parseTree(source, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) {
    const line = source.slice(0, errors[0].offset).split('\n').length;
    throw new BadSettings(
      t('is not valid JSON ({0} on line {1})', printParseErrorCode(errors[0].error), line),
    );
  }
  if (root && root.type !== 'object') throw new BadSettings(t('does not hold a JSON object'));
  return root;
}

/** Throws `BadSettings` if a value on the path has the wrong type, or a key is there twice (the client uses the last). */
export function nodeAt(text: string | null, path: readonly string[], type?: 'array'): Node | undefined {
  let node = treeOf(text);
  for (const [depth, key] of path.entries()) {
    const name = path.slice(0, depth + 1).join('.');
    const [property, duplicate] =
      node?.children?.filter(({ children }) => children?.[0]?.value === key) ?? [];
    if (duplicate) throw new BadSettings(t('has "{0}" twice', name));
    node = property?.children?.[1];
    const wanted = depth < path.length - 1 ? 'object' : type;
    if (node && wanted && node.type !== wanted) {
      throw new BadSettings(
        wanted === 'array'
          ? t('has a "{0}" that is not a list', name)
          : t('has a "{0}" that is not an object', name),
      );
    }
  }
  return node;
}

/** Adds to the end of a list, and makes the list and the objects around it where they are missing. */
export function appendItem(draft: SettingsDraft, path: readonly string[], item: unknown): SettingsDraft {
  const list = nodeAt(draft.text, path, 'array');
  const emptyContainers = { ...draft.emptyContainers };
  for (let depth = 0; depth <= path.length; depth++) {
    const node = nodeAt(draft.text, path.slice(0, depth));
    if (node?.children?.length) continue;
    const was = depth === 0 ? draft.text : node && sourceOf(draft.text ?? '', node);
    emptyContainers[path.slice(0, depth).join('.')] = was ?? null;
  }
  const text = list ? append(draft.text ?? '', list, undefined, item) : setValue(draft.text, path, [item]);
  return { text, emptyContainers };
}

export function setValue(text: string | null, path: readonly string[], value: unknown): string {
  const source = text ?? '';
  const [node, key] = [nodeAt(text, path), path.at(-1)];
  if (node) return replaceNode(source, node, value);
  if (key === undefined) {
    const eol = lineEndingOf(source);
    const lead = /(?:^\uFEFF?|\n)$/.test(source) ? '' : eol;
    return source + lead + JSON.stringify(value, null, 2).replaceAll('\n', eol) + eol;
  }
  const parent = nodeAt(text, path.slice(0, -1));
  return parent ? append(source, parent, key, value) : setValue(text, path.slice(0, -1), { [key]: value });
}

/** Sets a property of the object at a path, which may lead through lists. Undefined removes the property. */
export function setProperty(text: string, path: JSONPath, key: string, value: unknown): string {
  const root = treeOf(text);
  const holder = root && findNodeAtLocation(root, path);
  if (!holder) return text;
  const node = findNodeAtLocation(holder, [key]);
  if (value === undefined) return node?.parent ? removeChild(text, node.parent) : text;
  return node ? replaceNode(text, node, value) : append(text, holder, key, value);
}

export function replaceNode(text: string, node: Node, value: unknown): string {
  return splice(text, node.offset, endOf(node), JSON.stringify(value));
}

/** Removes one item or property, and then any empty container that was created only for it. */
export function removeAt(draft: SettingsDraft, path: JSONPath): SettingsDraft {
  const find = (text: string, at: JSONPath): Node | undefined => {
    const root = treeOf(text);
    return root && findNodeAtLocation(root, at);
  };
  const node = find(draft.text ?? '', path);
  if (!node) return draft;
  const text = removeChild(draft.text ?? '', node.parent?.type === 'property' ? node.parent : node);
  const outer = path.slice(0, -1);
  const holder = find(text, outer);
  const { [outer.join('.')]: was, ...emptyContainers } = draft.emptyContainers;
  if (!holder || holder.children?.length || was === undefined) return { ...draft, text };

  // A container is kept if someone has since written a comment in it.
  const bare = (source: string): string => source.replace(/\s/g, '');
  if (outer.length === 0) {
    return {
      text: [bare(was ?? ''), `${bare(was ?? '')}{}`].includes(bare(text)) ? was : text,
      emptyContainers,
    };
  }
  const now = bare(sourceOf(text, holder));
  if (was === null)
    return now.length === 2 ? removeAt({ text, emptyContainers }, outer) : { text, emptyContainers };
  return {
    text: now === bare(was) ? splice(text, holder.offset, endOf(holder), was) : text,
    emptyContainers,
  };
}

function append(text: string, holder: Node, key: string | undefined, value: unknown): string {
  const eol = lineEndingOf(text);
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const label = key === undefined ? '' : `${JSON.stringify(key)}: `;
  const onLines = (indent: string): string =>
    `\n${label}${JSON.stringify(value, null, step)}`.replaceAll('\n', eol + indent);
  const last = holder.children?.at(-1);
  if (!last) {
    const indent = indentAt(text, holder.offset);
    const end = endOf(holder) - 1;
    const start = text.slice(0, end).trimEnd().length;
    return splice(text, start, end, onLines(indent + step) + eol + indent);
  }
  const comma = commaAfter(text, endOf(last));
  const from = comma === undefined ? endOf(last) : comma + 1;
  const lineEnd = lineEndAfter(text, from);
  const item =
    lineEnd === undefined ? ` ${label}${JSON.stringify(value)}` : onLines(indentAt(text, last.offset));
  const added = splice(text, lineEnd ?? from, lineEnd ?? from, item + (comma === undefined ? '' : ','));
  return comma === undefined ? splice(added, from, from, ',') : added;
}

/** The reverse of `append`, for a child in any position. */
function removeChild(text: string, child: Node): string {
  const siblings = child.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(child) - 1];
  const own = commaAfter(text, endOf(child));
  const rest = own === undefined ? text : splice(text, own, own + 1, '');
  const endsLine = /^[ \t]*\r?\n/.test(rest.slice(endOf(child)));
  const lead = (endsLine ? /(?:\r?\n[ \t]*| )$/ : / $/).exec(rest.slice(0, child.offset))?.[0] ?? '';
  const without = splice(rest, child.offset - lead.length, endOf(child), '');
  const before = own === undefined && previous ? commaAfter(text, endOf(previous)) : undefined;
  return before === undefined ? without : splice(without, before, before + 1, '');
}

function commaAfter(text: string, offset: number): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(offset);
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

/** The end of the line, if only comments follow `offset` on it. */
function lineEndAfter(text: string, offset: number): number | undefined {
  const scanner = createScanner(text, false);
  scanner.setPosition(offset);
  for (;;) {
    scanner.scan();
    const first = text.charAt(scanner.getTokenOffset());
    if (/[\r\n]/.test(first)) return scanner.getTokenOffset();
    if (!/[\s/]/.test(first)) return undefined;
  }
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
}

function lineEndingOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}

function sourceOf(text: string, node: Node): string {
  return text.slice(node.offset, endOf(node));
}

function splice(text: string, start: number, end: number, put: string): string {
  return text.slice(0, start) + put + text.slice(end);
}
