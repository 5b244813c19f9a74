import { join } from 'node:path';
import { t } from '@vscode/l10n';
import { isAbsolute, type Mention } from '../language/mentions';
import type { CodeFacts, CodeLine, CodeValue, Removal } from './code-facts';
import { claimsIn, dayOf, type DatedNote, type OutdatedResult, type OutdatedRule } from './outdated-rule';
import { quoted } from './wording';

type Difference = Omit<OutdatedResult, 'note'>;

const SHORT_ID_LENGTH = 7;
const PLAIN_NAME = /^[\p{L}\p{N}_./@:+-]{1,200}$/u;
/** A file's length is an estimate, so it must be off by this factor. */
const LENGTH_FACTOR = 2;
/** "30 seconds" in a note may be 30000 in the code. */
const UNIT_FACTORS = [60, 100, 1000, 1024, 3600, 60_000, 86_400, 1e6, 2 ** 20, 3_600_000, 86_400_000];
/** A bare number this far below the manifest's version counts something else. */
const MAX_MAJOR_VERSIONS = 6;

/** A path or name that a commit removed, or a value that the code gives otherwise. A name that is merely missing proves nothing. */
export const staleCode: OutdatedRule = {
  id: 'stale',
  check: ({ notes, repositories }) => {
    const files = new Set(notes.map(({ entry }) => entry.file));
    return (repositories.length > 0 ? notes : []).flatMap((note) => {
      if (!note.isAboutWorkspace) return [];
      const differenceOf = (mention: Mention): Difference | undefined =>
        files.has(mention.name) ? undefined : differenceIn(repositories, mention, note);
      const claims = claimsIn(note, (mention) => differenceOf(mention) !== undefined);
      const [first, ...more] = [...new Map(claims.map((one) => [one.name, one])).values()].flatMap(
        (claim) => differenceOf(claim) ?? [],
      );
      if (!first) return [];
      const also =
        more.length > 0
          ? ` ${t('Also out of date: {0}.', more.map(({ about = '' }) => quoted(about)).join(', '))}`
          : '';
      const replacements = [first, ...more].flatMap((one) => one.replacements ?? []);
      return { ...first, note, message: first.message + also, replacements };
    });
  },
};

function differenceIn(
  repositories: readonly CodeFacts[],
  mention: Mention,
  note: DatedNote,
): Difference | undefined {
  const { kind, name } = mention;
  if (kind === 'path' || kind === 'name') {
    if (repositories.some(({ present }) => present.has(name))) return undefined;
    const facts = repositories.find(({ removed }) => removed.has(name));
    const removal = facts?.removed.get(name);
    // A note that is newer than the removal tells of it, or means something else.
    if (!facts || !removal || Date.parse(removal.commit.time) < (note.writtenAt ?? 0)) return undefined;
    return removed(mention, removal, facts.root);
  }
  const found = repositories.flatMap(({ root, values, versions, lastLines }) => {
    const last = lastLines.get(name);
    const lengths = last && [{ ...last, value: String(last.line) }];
    const lines = { value: values.get(name), version: versions.get(name), length: lengths }[kind];
    return (lines ?? []).map((line) => ({ root, line }));
  });
  const differs = { value: isOtherValue, version: isOlderVersion, length: isOtherLength }[kind];
  const [first] = found;
  return first &&
    found.every(({ line }) => differs(mention, line) && (kind !== 'value' || line.value === first.line.value))
    ? changed(mention, first.line, first.root)
    : undefined;
}

function removed(
  { kind, name }: Mention,
  { commit, path, renamedTo }: Removal,
  repository: string,
): Difference {
  const when = `${commit.id.slice(0, SHORT_ID_LENGTH)} (${dayOf(commit.time)}, ${quoted(commit.subject)})`;
  const proof = { kind: 'commit', repository, path, ...commit } as const;
  if (renamedTo === undefined) {
    const message =
      kind === 'path'
        ? t('{0} was deleted in commit {1}.', quoted(path), when)
        : t(
            '{0} was removed from {1} in commit {2}, and the code no longer has it.',
            quoted(name),
            path,
            when,
          );
    return { message, about: name, proof };
  }
  const whole = (isAbsolute(name) ? `${repository}/` : '') + renamedTo + (/[\\/]$/.test(name) ? '/' : '');
  const to = whole.replace(/[\\/]/g, name.includes('\\') ? '\\' : '/');
  const message = t('{0} was renamed in commit {1}. It is now {2}.', quoted(name), when, quoted(renamedTo));
  // A file name from the repository must not bring a sentence of its own into memory.
  return {
    message,
    about: name,
    proof,
    replacements: PLAIN_NAME.test(renamedTo) ? [{ from: name, to }] : [],
  };
}

function changed({ kind, name, text, value = '' }: Mention, code: CodeValue, root: string): Difference {
  const { path, line }: CodeLine = code;
  const message =
    kind === 'length'
      ? t('This says {0} lines, and {1} has {2}.', value, path, line)
      : t('This gives {0} as {1}, and {2}:{3} has {4}.', name, quoted(value), path, line, quoted(code.text));
  // "React 18" becomes "React 19", and not "React 19.0.1".
  const now =
    kind === 'version' ? code.value.split('.').slice(0, value.split('.').length).join('.') : code.value;
  return {
    message,
    about: name,
    proof: { kind: 'code', path: join(root, path), line, text: code.text },
    replacements: PLAIN_NAME.test(now) ? [{ from: text, to: text.slice(0, -value.length) + now }] : [],
  };
}

function numberOf(text: string): number {
  return Number(text.replace(/[_,]/g, '') || NaN);
}

function isOtherValue({ value = '', text, sentence }: Mention, code: CodeValue): boolean {
  const [said, real] = [numberOf(value), numberOf(code.value)];
  // `LOG_LEVEL=2` is how a command is run, whatever the default.
  const isUsage = /\w=\S/.test(text) && !/\b(?:const|final|static|define)\b/.test(code.text);
  if (isUsage || Number.isNaN(said) !== Number.isNaN(real) || said === real) return false;
  if (sentence.split(/[^\w.-]+/).some((word) => word.replace(/\.$/, '') === code.value)) return false;
  const hasUnit = /^[`*]*\s?[A-Za-z]/.test(sentence.slice(sentence.indexOf(text) + text.length));
  return (
    value !== code.value &&
    !(hasUnit && UNIT_FACTORS.some((factor) => said * factor === real || real * factor === said))
  );
}

/** A manifest gives the lowest version that will do, so a note with a higher one may be right. */
function isOlderVersion({ value = '', sentence }: Mention, code: CodeValue): boolean {
  // A project may have two versions of one package.
  if (sentence.includes(code.value)) return false;
  const [said, real] = [value, code.value].map((version) => version.split('.').map(Number)) as [
    number[],
    number[],
  ];
  const at = said.findIndex((part, index) => part !== (real[index] ?? part));
  const gap = (real[at] ?? 0) - (said[at] ?? 0);
  return gap > 0 && (at > 0 || gap <= MAX_MAJOR_VERSIONS);
}

function isOtherLength({ value = '' }: Mention, { line }: CodeValue): boolean {
  const said = numberOf(value);
  return Math.max(said / line, line / said) >= LENGTH_FACTOR;
}
