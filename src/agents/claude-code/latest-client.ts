import fastGlob from 'fast-glob';
import { object, string } from '../../transcripts/json';
import { readBytes } from '../../transcripts/lines';

/** Nearly every record has the client's version, so the end of a transcript is enough. */
const TAIL_BYTES = 2 ** 20;

/** The version of the client that last wrote a transcript in this config folder, if that transcript says. */
export function latestClientVersion(configDir: string): string | undefined {
  const [newest] = fastGlob
    .sync('projects/*/*.jsonl', { cwd: configDir, absolute: true, stats: true, suppressErrors: true })
    .sort((a, b) => (b.stats?.mtimeMs ?? 0) - (a.stats?.mtimeMs ?? 0));
  if (!newest?.stats) return undefined;
  const start = Math.max(newest.stats.size - TAIL_BYTES, 0);
  const tail = readBytes(newest.path, start, Buffer.alloc(TAIL_BYTES));
  return tail.toString().split('\n').map(versionIn).findLast(Boolean);
}

function versionIn(line: string): string | undefined {
  try {
    return string(object(JSON.parse(line)).version);
  } catch {
    return undefined;
  }
}
