import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** Every file below a folder, by its path from there with `/`. Zero bytes go, so that text in UTF-16 can be searched too. */
export function filesBelow(folder): Record<string, string> {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true }).sort() : [];
  return Object.fromEntries(
    names
      .filter((name) => statSync(join(folder, name)).isFile())
      .map((name) => [
        name.replaceAll('\\', '/'),
        readFileSync(join(folder, name), 'latin1').replaceAll('\0', ''),
      ]),
  );
}

/** The names of the files that hold this text, in any case. */
export function filesHolding(folder, text) {
  return Object.entries(filesBelow(folder))
    .filter(([, content]) => content.toLowerCase().includes(text.toLowerCase()))
    .map(([name]) => name);
}
