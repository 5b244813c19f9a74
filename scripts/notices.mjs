import { readFileSync, writeFileSync } from 'node:fs';
import fastGlob from 'fast-glob';

/** The licences of the libraries that went into some bundles, which those licences ask us to pass on. */
export function writeNotices(metafiles, target) {
  const inputs = metafiles.flatMap(({ inputs }) => Object.keys(inputs));
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  const notices = [...folders].sort().map((cwd) => {
    const { name, version, license } = JSON.parse(readFileSync(`${cwd}/package.json`, 'utf8'));
    const files = fastGlob.sync('licen[cs]e*', { cwd, absolute: true, caseSensitiveMatch: false });
    return [
      `${name} ${version} (${license})`,
      ...files.map((file) => readFileSync(file, 'utf8').trim()),
    ].join('\n\n');
  });
  writeFileSync(target, `${notices.join(`\n\n${'-'.repeat(80)}\n\n`)}\n`);
}
