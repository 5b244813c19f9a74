import type { FileVersion, StoreHistory } from '../../history/store-history';
import { addTo } from '../../language/groups';
import { gistOf, saysAgain } from '../../language/comparison/likeness';
import { masked } from '../../language/secrets';
import { parseMemory, statementKey } from '../../memory/statements';
import type { DeletedStatement } from '../../rules/rule';

/** Each audit compares new text with this many of the latest deletions. */
const MAX_REMEMBERED = 1000;

/** What the user deleted from a workspace's stores, and did not take back. */
export class DeletedStatements {
  readonly #histories: ReadonlyMap<string, StoreHistory>;
  readonly #deleted = new TextIndex<DeletedStatement>();
  readonly #gained = new TextIndex<DeletedStatement>();
  readonly #earliest: string | undefined;

  constructor(histories: readonly StoreHistory[]) {
    this.#histories = new Map(histories.map((history) => [history.store, history]));
    const versions = histories
      .flatMap((history) => [...history.files.values()].flat())
      .filter(({ dropped, gained }) => dropped ?? gained)
      .sort((a, b) => a.time.localeCompare(b.time));
    const listed = (side: 'dropped' | 'gained'): DeletedStatement[] =>
      versions.flatMap(({ file, time, [side]: texts = [] }) =>
        texts.map((text) => ({ file, time, text: keyOf(text) })),
      );
    const deleted = listed('dropped').slice(-MAX_REMEMBERED);
    const earliest = (this.#earliest = deleted[0]?.time);
    for (const one of deleted) this.#deleted.add(one);
    for (const one of earliest ? listed('gained') : [])
      if (one.time >= (earliest ?? '')) this.#gained.add(one);
  }

  /** The deleted statement that this one repeats. `isUnsaved` is for text that is not on disk yet. */
  find(store: string, file: string, statement: string, isUnsaved: boolean): DeletedStatement | undefined {
    if (this.#earliest === undefined) return undefined;
    const history = this.#histories.get(store);
    const versions = history?.files.get(file) ?? [];
    const isLater = (time: string): boolean => isUnsaved || time < (versions.at(-1)?.time ?? '');
    if (!isLater(this.#earliest)) return undefined;
    const text = keyOf(statement);
    return this.#deleted
      .sharingTermsWith(text)
      .filter((deleted) => isLater(deleted.time) && saysAgain(text, deleted.text))
      .sort((a, b) => b.time.localeCompare(a.time))
      .find((deleted) => !this.#isTakenBack(deleted, text) && !wasAlreadyThere(deleted, history, versions));
  }

  /** Whether the user brought the statement back, by an undo, a restore, a rewording or a move to another file. */
  #isTakenBack({ text, time }: DeletedStatement, statement: string): boolean {
    return this.#gained
      .sharingTermsWith(text)
      .some(
        (gained) => gained.time >= time && (gained.text.includes(statement) || saysAgain(gained.text, text)),
      );
  }
}

/** The history keeps deleted statements with their secrets masked, so every text is compared in that form. */
function keyOf(text: string): string {
  return statementKey(masked(text));
}

/** A copy that the user never deleted does not count as having come back. */
function wasAlreadyThere(
  deleted: DeletedStatement,
  history: StoreHistory | undefined,
  versions: readonly FileVersion[],
): boolean {
  const then = versions.findLast(({ time, writer }) => time <= deleted.time || writer === 'baseline');
  const later = versions.filter(({ time, dropped }) => time > deleted.time && dropped?.length);
  return [then, ...later].every((version) =>
    parseMemory(history?.textOf(version) ?? '').statements.some(({ text }) =>
      saysAgain(keyOf(text), deleted.text),
    ),
  );
}

class TextIndex<T extends { readonly text: string }> {
  readonly #byTerm = new Map<string, T[]>();

  add(item: T): void {
    for (const term of gistOf(item.text).terms) addTo(this.#byTerm, term, item);
  }

  sharingTermsWith(text: string): T[] {
    return [...new Set([...gistOf(text).terms].flatMap((term) => this.#byTerm.get(term) ?? []))];
  }
}
