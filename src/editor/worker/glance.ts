import type { Reading, ReadStore } from '../../audit/reading';
import type { Report } from '../../audit/report';
import { isIndexFile } from '../../memory/document';
import type { Inspector, LookRequest } from '../../review/inspector';

/** With more, judging them first gains little on judging everything. */
const MAX_FILES = 10;

/**
 * The last report, with the topic files that were written since judged on their own. In a large store that is
 * much quicker than the audit which follows. Undefined if there is nothing to gain. It records nothing.
 */
export async function glance(
  inspector: Inspector,
  request: LookRequest,
  last: { readonly reading: Reading; readonly report: Report },
): Promise<Report | undefined> {
  const reading = inspector.auditor.read({ ...request, watch: request.settings.watch });
  const stores = reading.stores.map((store) => writtenSince(store, last.reading));
  const count = stores.flatMap(({ documents }) => documents).length;
  if (count === 0 || count > MAX_FILES) return undefined;
  const part = { ...reading, stores, trace: reading.over(reading.stores), save: undefined };
  const judged = await inspector.judge(part, request);
  return {
    ...last.report,
    stores: last.report.stores.map((store) => {
      const fresh = judged.stores.find(({ path }) => path === store.path)?.entries ?? [];
      const others = store.entries.filter(({ file }) => !fresh.some((entry) => entry.file === file));
      return { ...store, entries: [...others, ...fresh] };
    }),
  };
}

function writtenSince(store: ReadStore, last: Reading): ReadStore {
  const known = last.stores.find(({ path }) => path === store.path)?.documents ?? [];
  const texts = new Map(known.map(({ file, text }) => [file, text]));
  const documents = store.documents.filter(
    ({ file, text, isUnsaved }) => !isUnsaved && !isIndexFile(file) && texts.get(file) !== text,
  );
  const entries = store.entries.filter(({ file }) => documents.some((document) => document.file === file));
  return { ...store, documents, entries, isPartial: true };
}
