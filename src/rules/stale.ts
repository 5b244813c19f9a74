import { t } from '@vscode/l10n';
import { hasCue } from '../language/cues';
import { memoized } from '../language/memoized';
import { masked } from '../language/secrets';
import type { EvidenceCandidate } from '../provenance/search-result';
import { notesOf, placeOfNote, type StoreRule, type WorkspaceOnDisk } from './store-rule';
import { quoted } from './wording';

const FILE =
  /(?<![^\s`'"(])(?:\.\/)?((?:[\w.@-]{1,100}\/){0,20}[\w@-][\w.@-]{0,100}\.[a-z][a-z\d]{0,7})(?![\w/*-])/g;
const SCRIPT = /\b(?:npm|pnpm|yarn) run ([a-z][\w:-]{0,60})(?![\w:*<-])/g;
/** Files made by a build or a run are often missing, and that means nothing. */
const GENERATED =
  /(?:^|\/)(?:dist|build|out|target|coverage|node_modules|tmp|\.cache|\.\.)\/|\.(?:log|lock|pid|tmp)$/;
/** The command may have run in another package. */
const ELSEWHERE = /\bcd\s|--prefix|--workspace|--filter|\s-[wC]\s/;

const namesIn = memoized((text) => ({
  files: [...text.matchAll(FILE)].flatMap(([, name = '']) => (GENERATED.test(name) ? [] : name)),
  scripts: ELSEWHERE.test(text) ? [] : [...text.matchAll(SCRIPT)].map(([, name = '']) => name),
}));

/** A file or npm script that the note's own evidence shows in the workspace, and that is gone. */
export const stale: StoreRule = {
  id: 'stale',
  check: ({ entries, trace, workspaces }) =>
    notesOf(workspaces.length > 0 ? entries : []).flatMap((note) => {
      const names = namesIn(masked(note.statement.text));
      const files = names.files.filter((name) => !workspaces.some(({ has }) => has(name)));
      const scripts = names.scripts.filter((name) =>
        workspaces.every((workspace) => workspace.scripts()?.includes(name) === false),
      );
      if (files.length + scripts.length === 0) return [];
      const seen = trace(note.statement).evidence.filter(
        ({ source, failed, outside }) => source === 'tool_result' && !failed && !outside,
      );
      const isShown = (test: typeof showsFile) => (name: string) =>
        seen.some((evidence) => test(name, evidence, workspaces));
      const [file, script] = [files.find(isShown(showsFile)), scripts.find(isShown(showsScript))];
      const about = file ?? script;
      if (about === undefined || hasCue('hypothetical', note.statement.text.replaceAll(about, 'x')))
        return [];
      const message = file
        ? t('{0} was in the workspace when this was written, and is not there now.', quoted(file))
        : t(
            'The script {0} existed when this was written, and package.json no longer has it.',
            quoted(about),
          );
      return { ...placeOfNote(note), rank: 'normal', message, about };
    }),
};

function showsFile(
  name: string,
  evidence: EvidenceCandidate,
  workspaces: readonly WorkspaceOnDisk[],
): boolean {
  const about = evidence.about?.replaceAll('\\', '/') ?? '';
  const wasRead = workspaces.some(({ path }) => about === `${path.replaceAll('\\', '/')}/${name}`);
  return wasRead || wasInShell(name, evidence, workspaces);
}

/** The command may have run in another folder, so the workspace must have the path's first folder. */
function wasInShell(
  name: string,
  evidence: EvidenceCandidate,
  workspaces: readonly WorkspaceOnDisk[],
): boolean {
  const { toolKind, about = '', excerpt } = evidence;
  const isListing = toolKind === 'search' || /^(?:ls|find|rg|grep|git ls-files)\b/.test(about);
  const isPrinted = /^(?:cat|head|tail|sed -n)\b[^|;&>]*$/.test(about);
  if (!(isListing || isPrinted) || ELSEWHERE.test(about) || !name.includes('/') || hasCue('failure', excerpt))
    return false;
  const words = (isPrinted ? about : excerpt).split(/[\s:]+/);
  return workspaces.some(
    ({ path, has }) =>
      [name, `./${name}`, `${path}/${name}`].some((form) => words.includes(form)) &&
      has(name.slice(0, name.indexOf('/'))),
  );
}

function showsScript(
  name: string,
  evidence: EvidenceCandidate,
  workspaces: readonly WorkspaceOnDisk[],
): boolean {
  const { about = '', excerpt } = evidence;
  const isRun = namesIn(about).scripts.includes(name) && !/missing script/i.test(excerpt);
  const wasRead = ({ path }: WorkspaceOnDisk): boolean =>
    about.replaceAll('\\', '/') === `${path.replaceAll('\\', '/')}/package.json` &&
    excerpt.includes(`"${name}":`);
  return isRun || workspaces.some(wasRead);
}
