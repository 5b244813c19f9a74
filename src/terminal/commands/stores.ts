import { OtherStores, type StoreSummary } from '../../audit/other-stores';
import { ago } from '../../audit/summary';
import { applyPlan } from '../../edits/apply';
import { Refusal } from '../../history/refusal';
import { readSettings } from '../../history/settings';
import { plural } from '../../language/plural';
import { inEnglish } from '../../language/translatable';
import { planStoreCopy } from '../../proposals/store-copy';
import type { CommandOutput, Command, Options } from '../command';
import { indented, paint, paragraphs, plain } from '../text';
import { reviewWorkspace, scopeOf, storeFolders } from '../workspace';
import { list } from './list';

export const stores: Command = {
  usage: 'stores [store]',
  summary: 'list every store on this machine, with its project and its warnings, or show the one named',
  switches: { copy: 'copy the named memory of a moved or deleted project into this workspace' },
  async run(options, ...[name]) {
    if (options.switches.has('copy') && name === undefined)
      throw new Refusal(
        'To list the stores, run: memblame stores. To copy one, run: memblame stores --copy STORE',
      );
    const [own] = (await storeFolders(options)).stores;
    const settings = await readSettings(options.stateDir);
    const all = new OtherStores(options.stateDir, { ...scopeOf(options), settings });
    if (name !== undefined && !options.switches.has('copy'))
      return list.run({ ...options, workspace: all.workspaceOf(name) });
    if (name !== undefined && own) return copy(all, name, own.path, options);
    const summaries = await all.summaries();
    const now = new Date();
    return {
      json: { version: 1, stores: summaries },
      lines: paragraphs([
        ...summaries.map((store) => storeLines(store, now)),
        summaries.length === 0
          ? ['No memory found. If an agent keeps its files elsewhere, pass --agent and --config-dir.']
          : ["To read a store's entries and warnings, run: memblame stores STORE"],
        summaries.some(({ stranded }) => stranded)
          ? [
              'To copy the memory of a moved or deleted project into this workspace, run: memblame stores --copy STORE',
            ]
          : [],
      ]),
    };
  },
};

function storeLines(store: StoreSummary, now: Date): string[] {
  const { label, path, projects, formerProjects, entries, flaggedNotes, modified } = store;
  const facts = [
    plural(entries, 'entry', 'entries'),
    ...(flaggedNotes > 0 ? [paint('yellow', `${flaggedNotes} with warnings`)] : []),
    ...(modified ? [`saved ${ago(modified, now)}`] : []),
    ...(store.current ? ['this workspace'] : []),
  ];
  const was = formerProjects.length > 0 ? ` It was the memory of ${formerProjects.join(' and ')}.` : '';
  return [
    `${paint('bold', inEnglish(label))}  ${facts.join(' · ')}`,
    ...indented([
      ...(store.stranded
        ? [`${paint('yellow', 'moved or deleted project')} No folder on this machine loads it.${plain(was)}`]
        : []),
      ...(store.shared ? [`${paint('yellow', 'shared')} ${projects.length} projects load it:`] : []),
      ...projects.map(plain),
      paint('dim', path),
    ]),
  ];
}

async function copy(all: OtherStores, name: string, to: string, options: Options): Promise<CommandOutput> {
  const found = all.stranded(name);
  await reviewWorkspace(options);
  const { plan, skipped } = planStoreCopy(found.path, to);
  const files = plan.files.map(({ file }) => file);
  if (files.length > 0) await all.copyEvidence(found, to);
  const id = files.length > 0 ? (await applyPlan(plan, options.stateDir)).id : null;
  const left = `Not copied, because the name is taken in this store or the file cannot be read: ${skipped.join(', ')}`;
  return {
    json: { version: 1, id, from: found.path, to, files, skipped },
    lines: [
      plain(
        id === null
          ? 'There was nothing new to copy.'
          : `Copied ${plural(files.length, 'file')} to ${to}. The original store is unchanged.`,
      ),
      ...(skipped.length > 0 ? [paint('yellow', left)] : []),
      ...(id === null ? [] : [paint('dim', 'To reverse this, run: memblame undo')]),
    ],
  };
}
