import { t } from '@vscode/l10n';
import fastGlob from 'fast-glob';
import { entryHash } from '../../audit/fingerprints';
import type { Store } from '../../audit/report';
import { readStore } from '../../audit/store-files';
import { bytesOf, EMPTY_PLAN, fileChange, type Plan } from '../../edits/plan';
import { Refusal } from '../../history/refusal';
import { memoized } from '../../language/memoized';
import { msg } from '../../language/translatable';
import { isIndexFile } from '../../memory/layout';
import { resolverFor } from '../../memory/links';
import { planDeletion } from '../deletion';
import { entriesAsShown, findStatement } from '../targets';
import { fitted } from './fitting';
import type { Fix } from './fix';
import { withLinesFixed, withListed } from './line-edits';
import { merged } from './merging';
import { secretDigests, withoutSecrets } from './secret-cuts';

type StoreKind = Pick<Store, 'path' | 'kind'>;

/** One plan for some fixes, from the files as they are now. Throws a `Refusal` if one is not as it was shown. */
export function planTidy(fixes: readonly Fix[], stores: readonly StoreKind[]): Plan {
  const [only, ...more] = fixes;
  if (!only) throw new Refusal(t('No fix was chosen.'));
  const parts = stores.flatMap((store) => {
    const own = fixes.filter((fix) => fix.store === store.path);
    return own.length > 0 ? storePlan(store, own) : [];
  });
  return {
    ...EMPTY_PLAN,
    label: more.length > 0 ? msg('Tidy memory ({0} fixes)', fixes.length) : only.title,
    stores: [...new Set(fixes.map(({ store }) => store))],
    files: parts.flatMap(({ files }) => files),
    removed: parts.flatMap(({ removed }) => removed),
  };
}

/** Deletions come first, as they are checked against the disk. Each later step finds its text again in what is left. */
function storePlan({ path: store, kind }: StoreKind, fixes: readonly Fix[]): Pick<Plan, 'files' | 'removed'> {
  const named = kind === 'instructions' ? fixes.map(({ file }) => fastGlob.escapePath(file)) : undefined;
  const read = readStore(store, named);
  const { layout, files } = read;
  const before = new Map(files.map(({ file, bytes }) => [file, bytes]));
  refuseIfOutdated(fixes, read);
  const steps = fixes.map(({ step }) => step);

  const targets = steps.flatMap((step) => ('targets' in step ? step.targets : []));
  const deletion = targets.length > 0 ? planDeletion(targets) : EMPTY_PLAN;
  const after = new Map<string, Buffer | null>(before);
  for (const change of deletion.files) {
    if (before.get(change.file)?.toString('base64') !== change.before) throw changed(change.file);
    after.set(change.file, bytesOf(change.after));
  }
  const edit = (file: string | undefined, change: (bytes: Buffer) => Buffer): void => {
    const bytes = file === undefined ? undefined : after.get(file);
    if (file !== undefined && bytes) after.set(file, change(bytes));
  };

  const resolve = resolverFor([...before.keys()]);
  const index = [...before.keys()].find((file) => isIndexFile(file, layout));
  const lineSteps = steps.filter((step) => 'target' in step);
  for (const file of new Set(lineSteps.map(({ target }) => target.file))) {
    const own = lineSteps.filter(({ target }) => target.file === file);
    edit(file, (bytes) => withLinesFixed(bytes, own, resolve));
  }
  for (const { file, step } of fixes) {
    if (step.kind !== 'merge') continue;
    if (!after.get(step.into))
      throw new Refusal(t('{0} cannot both be deleted and take in {1}.', step.into, file));
    edit(step.into, (bytes) => merged(bytes, before.get(file) ?? Buffer.alloc(0), file));
  }
  // An entry that stays must not lose its place in the index along with a summary that is no longer true.
  const toList = [...fixes.filter(({ step }) => step.kind === 'list'), ...deletion.unlisted];
  const topics = [...new Set(toList.map(({ file }) => file))].flatMap((file) => {
    const text = after.get(file)?.toString();
    return text === undefined ? [] : { file, text };
  });
  edit(index, (bytes) => withListed(bytes, topics, layout));
  for (const { file, step } of fixes)
    if (step.kind === 'fit') edit(file, (bytes) => fitted(bytes, step.weights, layout));
  const secrets = new Set(steps.flatMap((step) => (step.kind === 'cut-secrets' ? step.digests : [])));
  for (const file of new Set(fixes.flatMap((fix) => (fix.rule === 'secret' ? fix.file : []))))
    edit(file, (bytes) => withoutSecrets(bytes, secrets));

  const changes = [...after]
    .filter(([file, bytes]) => !bytes || !before.get(file)?.equals(bytes))
    .sort(([a], [b]) => Number(isIndexFile(b, layout)) - Number(isIndexFile(a, layout)))
    .map(([file, bytes]) => fileChange({ store, file }, before.get(file) ?? null, bytes));
  return { files: changes, removed: deletion.removed };
}

function refuseIfOutdated(fixes: readonly Fix[], { layout, files }: ReturnType<typeof readStore>): void {
  const entries = entriesAsShown(
    files,
    fixes.flatMap(({ step }) => ('target' in step ? step.target : [])),
    layout,
  );
  const byFile = new Map(files.map(({ file, bytes }) => [file, bytes]));
  const secretsOf = memoized((file) => secretDigests(byFile.get(file)?.toString() ?? ''));
  const hashes = new Map(entries.map((entry) => [entry.file, entryHash(entry)]));
  for (const { file, step } of fixes) {
    const bytes = byFile.get(file);
    if (!bytes || (step.kind === 'list' && hashes.get(file) !== step.hash)) throw changed(file);
    if (step.kind === 'merge' && hashes.get(step.into) !== step.hash) throw changed(step.into);
    if (step.kind === 'cut-secrets' && !step.digests.every((one) => secretsOf(file).has(one)))
      throw changed(file);
    if ('target' in step) findStatement(step.target, entries);
  }
}

function changed(file: string): Refusal {
  return new Refusal(
    t('{0} has changed since the fix was proposed, so nothing was changed. Review it again.', file),
  );
}
