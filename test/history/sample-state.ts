// The samples in test/fixtures were written by real builds, for a project below /srv/sample. Its transcripts are gone.
// The person locked rye.md, kept the warning on oven.md and deleted flour.md. Then the agent added a line to till.md.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { keyOfStore } from '../../src/history/state-folder';
import { project } from '../support/project';
import { put } from '../support/session';
import { filesBelow } from '../support/state-files';

const MEMORY = {
  'MEMORY.md': '- [Rye](rye.md)\n- [Till](till.md)\n- [Oven](oven.md)\n',
  'rye.md': 'Never discount the rye.\n',
  'till.md': 'Do not trust the till output.\n\nThe till is slow today.\n',
  'oven.md': '**Oven:** Never preheat it before six.\n**Racks:** Do not stack them.\n',
};

/** A project with a copy of a sample as its state folder. `secret` goes where a prompt and a deleted note had one. */
export function sampleProject(sample, secret = 'SAMPLE-SECRET') {
  const bakery = project('bakery');
  const store = join(bakery.configDir, 'projects', '-srv-sample-bakery', 'memory');
  Object.assign(bakery, { store });
  for (const [file, text] of Object.entries(MEMORY)) bakery.saves(file, text);

  const folder = join(import.meta.dirname, '../fixtures', sample);
  const read = (name) => readFileSync(join(folder, name), 'utf8');
  const here = (text) =>
    text.startsWith('/srv/sample')
      ? join(bakery.root, text.slice('/srv/sample'.length))
      : text.replace('SAMPLE-SECRET', () => secret);
  const moved = (json) =>
    json.replace(/"(?:[^"\\]|\\.)*"/g, (text) => JSON.stringify(here(JSON.parse(text))));
  const rowsOf = (name) =>
    read(name)
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
  // A store's key is a hash of its path.
  const keys = new Map(rowsOf('stores/seen.jsonl').map(([key, , { path }]) => [key, keyOfStore(here(path))]));
  const lineOf = ([oldKey, , value]) => {
    const [key, json] = [keys.get(oldKey) ?? oldKey, moved(JSON.stringify(value))];
    return `["${key}",${crc32(key + json)},${json}]\n`;
  };
  for (const name of Object.keys(filesBelow(folder))) {
    const path = join(bakery.stateDir, ...name.split('/').map((part) => keys.get(part) ?? part));
    put(path, name.endsWith('.jsonl') ? rowsOf(name).map(lineOf).join('') : moved(read(name)));
  }
  const deny = JSON.parse(read('locks.json')).flatMap(({ rules }) => rules.map(({ rule }) => rule));
  put(
    join(bakery.configDir, 'settings.json'),
    JSON.stringify({ autoMemoryDirectory: store, permissions: { deny } }),
  );
  return bakery;
}
