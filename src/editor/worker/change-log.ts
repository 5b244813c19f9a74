import { linesOf } from '../../memory/document';
import { frontmatterOf } from '../../memory/frontmatter';

/** A file's text before and after an edit; null where there is no file. */
export interface Edit {
  readonly path: string;
  readonly before: string | null;
  readonly after: string | null;
}

/** What someone other than the person or Memblame did to a file since the person last looked. */
export interface FileEdit extends Edit {
  /** The new lines of `after`, 1-based. */
  readonly lines: readonly number[];
  readonly time: string;
}

interface Pending {
  readonly before: string | null;
  readonly added: Set<string>;
  readonly removed: Set<string>;
  time: string;
  last: Edit;
}

/**
 * Follows memory files from one look to the next. It tracks lines, not files, so that the person's own
 * edit to a file neither raises an alarm nor hides what an agent did to the same file.
 */
export class ChangeLog {
  readonly #pending = new Map<string, Pending>();
  #texts: ReadonlyMap<string, string>;

  constructor(baseline: ReadonlyMap<string, string>) {
    this.#texts = baseline;
  }

  observe(texts: ReadonlyMap<string, string>): void {
    const time = new Date().toISOString();
    for (const path of new Set([...this.#texts.keys(), ...texts.keys()])) {
      const last = { path, before: this.#texts.get(path) ?? null, after: texts.get(path) ?? null };
      if (last.before === last.after) continue;
      const pending = this.#pending.get(path) ?? {
        before: last.before,
        added: new Set(),
        removed: new Set(),
        time,
        last,
      };
      const { added, removed } = differenceOf(last);
      for (const line of added) if (!pending.removed.delete(line)) pending.added.add(line);
      for (const line of removed) if (!pending.added.delete(line)) pending.removed.add(line);
      this.#pending.set(path, Object.assign(pending, { time, last }));
    }
    this.#texts = texts;
  }

  /** This edit was Memblame's or the person's. */
  excuse(edit: Edit): void {
    const pending = this.#pending.get(edit.path);
    if (!pending) return;
    const { added, removed } = differenceOf(edit);
    for (const line of added) pending.added.delete(line);
    for (const line of removed) pending.removed.delete(line);
  }

  /** The person had this text in the editor. If it is what last reached the disk, that edit was theirs. */
  excuseSave(path: string, text: string | null): void {
    const last = this.#pending.get(path)?.last;
    if (!last) return;
    const { added, removed } = differenceOf({ path, before: last.after, after: text });
    if (added.length + removed.length === 0) this.excuse(last);
  }

  /** The person has looked at the file as far as `after`. What came later is still unseen. */
  markSeen({ path, after }: Edit): void {
    const pending = this.#pending.get(path);
    if (!pending) return;
    const later = differenceOf({ path, before: after, after: pending.last.after });
    const [added, removed] = [new Set(later.added), new Set(later.removed)];
    this.#pending.set(path, { ...pending, before: after, added, removed });
  }

  unseen(): FileEdit[] {
    for (const [path, { added, removed }] of this.#pending) {
      if (added.size + removed.size === 0) this.#pending.delete(path);
    }
    return [...this.#pending].map(([path, { before, added, time, last }]) => {
      const lines = [...contentOf(last.after)].flatMap(([text, line]) => (added.has(text) ? [line] : []));
      return { path, before, after: last.after, lines, time };
    });
  }
}

function differenceOf(edit: Edit): { added: string[]; removed: string[] } {
  const [before, after] = [contentOf(edit.before), contentOf(edit.after)];
  return {
    added: [...after.keys()].filter((line) => !before.has(line)),
    removed: [...before.keys()].filter((line) => !after.has(line)),
  };
}

/** Each line's number by its text. The client restamps the frontmatter, so only its description counts. */
function contentOf(text: string | null): Map<string, number> {
  const lines = linesOf(text ?? '');
  const frontmatter = frontmatterOf(lines);
  const description = frontmatter?.fields.get('description');
  const content = new Map<string, number>();
  if (description?.value) content.set(`description: ${description.value}`, description.line);
  lines.forEach((line, at) => {
    if (at >= (frontmatter?.endLine ?? 0) && line.trim()) content.set(line.trim(), at + 1);
  });
  return content;
}
