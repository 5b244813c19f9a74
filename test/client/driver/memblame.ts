// Asks the built command, which has only HOME and its working folder to go by.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { Report, Statement } from '../../../src/audit/report';
import type { Sandbox } from './sandbox';
import { placeName } from './transcripts';

export const CLI = join(import.meta.dirname, '../../../dist/cli.js');

export function memblame({ home, workspace }: Sandbox, ...args: string[]): string {
  const options = { cwd: workspace, env: { HOME: home }, encoding: 'utf8' } as const;
  return execFileSync(process.execPath, [CLI, ...args], options);
}

/** Every story also requires that the client's folder is the one store, and that all was understood. */
export function list(sandbox: Sandbox, { memory }: { memory: string }) {
  const report = JSON.parse(memblame(sandbox, 'list', '--json')) as Report;
  expect(report.gaps).toEqual([]);
  const stores = report.stores.filter(({ kind }) => kind === 'memory');
  expect(stores.map(({ path }) => path)).toEqual([memory]);
  const { entries, findings } = stores[0]!;
  expect(findings).toEqual([]);

  function statement(file: string, words: string): Statement {
    const found = entries
      .filter((entry) => entry.file === file)
      .flatMap(({ statements }) => statements)
      .filter(({ text }) => text.includes(words));
    expect(found, `statements of ${file} that hold "${words}"`).toHaveLength(1);
    return found[0]!;
  }
  function verdict(file: string, words: string) {
    const { written, source, evidence, findings } = statement(file, words);
    return {
      written: written && placeName(sandbox, written),
      source,
      evidence: evidence.map((place) => placeName(sandbox, place)),
      rules: findings.map(({ rule, severity }) => `${severity} ${rule}`),
    };
  }
  return { statement, verdict };
}
