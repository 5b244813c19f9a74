// Lists what the translations lack. With --write it adds an empty entry for each new text, and drops those left over.
import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { catalogs, problemsOf, problemsOfManifest, readJson, scanSource } from './l10n/messages.mjs';

const { write } = parseArgs({ options: { write: { type: 'boolean' } } }).values;
const source = scanSource();
const problems = [
  ...source.problems,
  ...problemsOfManifest(readJson('package.json'), readJson('package.nls.json')).map(
    (it) => `package.nls.json ${it}`,
  ),
];
for (const { path, english } of catalogs(source)) {
  if (write) {
    const before = readJson(path);
    const entries = Object.keys(english).map((key) => [key, before[key] ?? '']);
    writeFileSync(path, `${JSON.stringify(Object.fromEntries(entries), null, 2)}\n`);
  }
  problems.push(...problemsOf(english, readJson(path)).map((it) => `${path} ${it}`));
}
console.log(problems.join('\n') || 'Every text is translated.');
process.exitCode = problems.length > 0 ? 1 : 0;
