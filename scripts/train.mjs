// Trains the ranker, and scores each author with weights that never saw their sessions. See docs/ranker.md.
import fs from 'node:fs';
import os from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { casesIn, examplesOf, reportOf } from './train/cases.mjs';
import { core } from './train/core.mjs';
import { figuresOf, outcomesOf } from './train/figures.mjs';
import { fit } from './train/fit.mjs';
import { writeStories } from './train/stories.mjs';

const { values: options, positionals: folders } = parseArgs({
  allowPositionals: true,
  options: {
    also: { type: 'string', multiple: true, default: [] },
    write: { type: 'boolean', default: false },
    misses: { type: 'boolean', default: false },
  },
});
const missing = [...folders, ...options.also].find((folder) => !fs.existsSync(folder));
const cases = missing ? [] : folders.flatMap(casesIn);
if (cases.length === 0) {
  if (folders.length > 0)
    console.error(missing ? `${missing} does not exist.` : 'No folder there has a case.json.');
  console.error('Usage: npm run train -- CASES... [--also CASES]... [--write] [--misses]');
  process.exit(2);
}

const stories = fs.realpathSync(fs.mkdtempSync(join(os.tmpdir(), 'memblame-stories-')));
process.on('exit', () => fs.rmSync(stories, { recursive: true, force: true }));
writeStories('scripts/train/stories.txt', stories);
const others = [stories, ...options.also].flatMap(casesIn).map((one) => ({ ...one, author: undefined }));
const examples = [];
for (const one of [...cases, ...others]) examples.push(...(await examplesOf(one)));

const outcomes = [];
const table = {};
for (const author of new Set(cases.map((one) => one.author))) {
  for (const name in core.WEIGHTS) core.WEIGHTS[name] = 0;
  Object.assign(core.WEIGHTS, fit(examples.filter((example) => example.author !== author)));
  for (const one of cases) if (one.author === author) outcomes.push(...outcomesOf(one, await reportOf(one)));
  table[author] = figuresOf(outcomes.filter((outcome) => outcome.author === author));
}
for (const { name, label, statement, figure, isMiss } of options.misses ? outcomes : []) {
  const found = [
    statement?.source ?? 'no statement',
    statement?.doubt,
    statement?.searched?.possibleSource && `spared by ${statement.searched.possibleSource.source}`,
    ...(statement?.findings ?? []).map(({ rule }) => rule),
  ];
  if (isMiss)
    console.log(`${name} ${label.file}:${label.line} ${figure}: ${found.filter(Boolean).join(' ')}`);
}
console.table({ ...table, all: figuresOf(outcomes) });

if (options.write) {
  fs.writeFileSync('src/provenance/ranker-weights.json', `${JSON.stringify(fit(examples), null, 2)}\n`);
  console.log(`Wrote the weights from ${examples.length} statements.`);
}
