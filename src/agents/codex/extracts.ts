// What the first background job saved in Codex's database. A line of an extract that is not there was typed by hand.
import { basename, join } from 'node:path';
import { statementKey } from '../../memory/statements';
import { databaseStampAt, loadSqlite } from '../../transcripts/sqlite';
import { stampAt } from '../../transcripts/stamp';
import { isExtract, type CitedStatement } from './citations';

export type IsAddedLater = (statement: CitedStatement) => boolean;

type Rows = ReadonlyMap<string, { readonly updated: number; readonly text: string }>;

const latest = new Map<string, { readonly stamp: string; readonly rows: Rows }>();

/** Without the database, every line of an extract counts as the job's: Codex writes those files afresh each time. */
export async function addedLaterTest(store: string, databases: string): Promise<IsAddedLater> {
  const rows = await rowsAt(join(databases, `${basename(store)}_1.sqlite`)).catch(() => undefined);
  return (statement) => {
    const [thread] = isExtract(statement) ? statement.threads : [];
    const row = thread && rows?.get(thread.id);
    // A newer row has not reached the files yet.
    return (
      row !== undefined &&
      row.updated === thread?.updated &&
      !row.text.includes(statementKey(statement.source))
    );
  };
}

async function rowsAt(path: string): Promise<Rows | undefined> {
  if (stampAt(path) === '') return undefined;
  const stamp = databaseStampAt(path);
  if (latest.get(path)?.stamp !== stamp) {
    const query = await loadSqlite();
    const found = query(
      path,
      "SELECT thread_id, source_updated_at, raw_memory || ' ' || rollout_summary AS text FROM stage1_outputs",
    );
    const rows = found.map(
      (row) =>
        [
          String(row.thread_id),
          { updated: Number(row.source_updated_at) * 1000, text: statementKey(String(row.text)) },
        ] as const,
    );
    latest.set(path, { stamp, rows: new Map(rows) });
  }
  return latest.get(path)?.rows;
}
