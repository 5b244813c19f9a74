import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative, sep } from 'node:path';
import { onTestFinished } from 'vitest';
import { LAYOUT } from '../../src/agents/claude-code/layout';
import { entryHash } from '../../src/audit/fingerprints';
import { readStore } from '../../src/audit/store-files';
import { applyPlan } from '../../src/edits/apply';
import type { Plan } from '../../src/edits/plan';
import { statementId } from '../../src/history/statement-id';
import { entriesOf, type ParsedEntry } from '../../src/memory/entries';
import { planDeletion } from '../../src/proposals/deletion';
import type { Target } from '../../src/proposals/targets';

export type Files = Record<string, string | Buffer>;

export function scratchFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'memblame-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A real store and state folder that last as long as the test. */
export class ScratchStore {
  readonly root = scratchFolder();
  readonly path = join(this.root, 'memory');
  readonly stateDir = join(this.root, 'state');

  constructor(files: Files = {}) {
    mkdirSync(this.path);
    this.write(files);
  }

  write(files: Files): void {
    for (const [file, content] of Object.entries(files)) {
      mkdirSync(dirname(join(this.path, file)), { recursive: true });
      writeFileSync(join(this.path, file), content);
    }
  }

  /** Every file in the store. As `latin1`, each character is a byte. */
  files(encoding: BufferEncoding = 'utf8'): Record<string, string> {
    const found = readdirSync(this.path, { recursive: true, withFileTypes: true })
      .filter((item) => item.isFile())
      .map((item) => join(item.parentPath, item.name));
    return Object.fromEntries(
      found.map((path) => [relative(this.path, path).replaceAll(sep, '/'), readFileSync(path, encoding)]),
    );
  }

  entries(): ParsedEntry[] {
    return entriesOf(readStore(this.path).files, LAYOUT);
  }

  entry(file: string, title?: string): Target {
    const entry = this.entries().find(
      (found) => found.file === file && (title ?? found.title) === found.title,
    );
    if (!entry) throw new Error(`No such entry in ${file}`);
    return { store: this.path, file, entry: entryHash(entry), kind: entry.kind, line: entry.line };
  }

  statement(file: string, line: number): Target {
    const statement = this.entries()
      .flatMap((entry) => (entry.file === file ? entry.statements : []))
      .find((found) => found.line === line);
    if (!statement) throw new Error(`No statement starts at ${file}:${line}`);
    return { store: this.path, file, statement: statementId(this.path, file, statement.text), line };
  }

  async delete(...targets: Target[]): Promise<Plan & { id: string }> {
    const plan = planDeletion(targets);
    return { ...plan, ...(await applyPlan(plan, this.stateDir)) };
  }
}
