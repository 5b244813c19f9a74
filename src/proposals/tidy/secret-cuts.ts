import { t } from '@vscode/l10n';
import { memoized } from '../../language/memoized';
import { secretsIn } from '../../language/secrets';
import { msg } from '../../language/translatable';
import { linesOf } from '../../memory/document';
import { LINE_START } from '../../memory/listing-syntax';
import { digest } from '../../transcripts/stamp';
import { FileDraft } from '../draft';
import { asQuestion, fixOf, type Fix, type Question } from './fix';
import type { StoreView } from './store-view';

interface Located {
  readonly digest: string;
  /** Only the name before the value suggests a credential, which can be wrong. */
  readonly isGuess: boolean;
  /** Its part of each line that it is on. */
  readonly pieces: readonly { readonly line: number; readonly start: number; readonly end: number }[];
}

export function secretFixes(view: StoreView): (Fix | Question)[] {
  const { store, audited } = view;
  const places = [
    ...[...new Map(view.found('secret'))].map(([{ entry, statement }, { message }]) => ({
      ...statement,
      file: entry.file,
      message,
    })),
    ...audited.findings.flatMap((one) =>
      one.rule === 'secret' ? { ...one, endLine: one.line, text: '' } : [],
    ),
  ];
  const locked = audited.entries.filter((entry) => entry.locked);
  const secretsOf = memoized((file) => locatedIn(view.fileText(file)));
  return places.flatMap(({ file, line, endLine, text, message }): (Fix | Question)[] => {
    const found = { store, file, line, rule: 'secret', reason: message } as const;
    if (locked.some((entry) => entry.file === file && entry.line <= line && line <= entry.endLine))
      return [
        { ...found, reason: `${message} ${t('Its entry is locked, so unlock that first.')}`, choices: [] },
      ];
    const secrets = secretsOf(file).filter(
      ({ pieces: [first] }) => first && line <= first.line && first.line <= endLine,
    );
    if (secrets.length === 0) return [];
    const title = msg('Remove the credential from {0}:{1}', file, line);
    const step = { kind: 'cut-secrets', digests: secrets.map((one) => one.digest) } as const;
    const fix = fixOf({ ...found, title, text, settles: [{ file, line }], step });
    const isGuess = secrets.some((one) => one.isGuess);
    return [
      isGuess
        ? asQuestion(fix, t('Only the name before it suggests a credential, so check the value first.'))
        : fix,
    ];
  });
}

/** Takes out just the credentials, and a line that holds nothing else. */
export function withoutSecrets(bytes: Buffer, digests: ReadonlySet<string>): Buffer {
  const pieces = locatedIn(bytes.toString()).flatMap((one) => (digests.has(one.digest) ? one.pieces : []));
  if (pieces.length === 0) return bytes;
  const draft = new FileDraft(bytes);
  for (const { line, start, end } of pieces.toReversed()) {
    const text = draft.text(line);
    const ticks = Number(text[start - 1] === '`' && text[end] === '`');
    const [before, after] = [text.slice(0, start - ticks), text.slice(end + ticks)];
    if (before.replace(LINE_START, '') === '' && after.trim() === '') draft.remove([line]);
    else draft.cut(line, /^(?:$|[\s.,;])/.test(after) ? before.trimEnd().length : before.length, end + ticks);
  }
  return draft.toBytes();
}

export function secretDigests(text: string): Set<string> {
  return new Set(locatedIn(text).map((one) => one.digest));
}

function locatedIn(text: string): Located[] {
  const whole = linesOf(text).join('\n');
  let [line, offset] = [1, 0];
  return secretsIn(whole).map(({ kind, start, end }) => {
    line += whole.slice(offset, start).split('\n').length - 1;
    offset = start;
    const secret = whole.slice(start, end);
    const column = start - whole.lastIndexOf('\n', start) - 1;
    const pieces = secret.split('\n').map(({ length }, at) => {
      const from = at === 0 ? column : 0;
      return { line: line + at, start: from, end: from + length };
    });
    return { digest: digest(secret), isGuess: kind === 'password' || kind === 'key', pieces };
  });
}
