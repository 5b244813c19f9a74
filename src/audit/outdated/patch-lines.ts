// Reads the place of a removed definition, and any new name, from the output of `git diff-tree -p`.
import { shared, termsOf } from '../../language/terms';
import type { Occurrence } from './name-finder';

/** In a longer change, a similar definition is as likely to be a new one. */
const MAX_RENAME_HUNK_BYTES = 400;

/** Gives each occurrence in some patches its commit and file. `lastId` is the commit that the patches end in. */
export function withCommitAndFile(
  patches: Buffer,
  found: readonly Occurrence[],
): { placed: (Occurrence & { id: string; path: string })[]; lastId: string | undefined } {
  const headers = [...patches.toString('latin1').matchAll(/^([\da-f]{40,64})$|^--- a\/(.*)/gm)];
  let [at, id, path] = [0, '', ''];
  const placed = found
    .toSorted((a, b) => a.start - b.start)
    .map((one) => {
      for (let header; (header = headers[at]) && header.index < one.start; at++) {
        if (header[1]) id = header[1];
        else
          path = Buffer.from(header[2] ?? '', 'latin1')
            .toString()
            .trim();
      }
      return { ...one, id, path };
    });
  return { placed, lastId: headers.findLast((header) => header[1])?.[1] };
}

/** The name that took its place: in a short hunk, one added line differs from the definition only in a similar name. */
export function newNameOf({ name, start, text }: Occurrence, patches: Buffer): string | undefined {
  const after = patches.toString('utf8', start, start + MAX_RENAME_HUNK_BYTES).split(/\r?\n/);
  const hunk = after.slice(
    0,
    Math.max(
      0,
      after.findIndex((line) => !/^[-+\\]/.test(line)),
    ),
  );
  const at = text.indexOf(name);
  const [head, tail] = [`+${text.slice(1, at)}`, text.slice(at + name.length)];
  const [other, ...more] = hunk.flatMap((line) => {
    const word = line.slice(head.length, line.length - tail.length);
    const isSwap = line === head + word + tail && /^[\w:-]+$/.test(word);
    return isSwap && shared(termsOf(name), termsOf(word)).length > 0 ? word : [];
  });
  return more.length === 0 ? other : undefined;
}
