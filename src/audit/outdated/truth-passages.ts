// Searches the code and the commits of a repository for the passages that bear on a statement.
import { join, relative } from 'node:path';
import { defines } from '../../language/code-lines';
import type { Mention } from '../../language/mentions';
import { masked } from '../../language/secrets';
import { TermIndex, type Query } from '../../language/search/term-index';
import { termsOf } from '../../language/terms';
import { findQuote } from '../../opinions/replies';
import type { TruthPassage } from '../../opinions/truth-kind';
import type { CodeFacts, Commit } from '../../rules/code-facts';
import { dayOf } from '../../rules/outdated-rule';
import type { Cancellation } from '../../transcripts/jobs';
import { inRepository } from './code-facts';
import { GitHistory, maskedCommit } from './git-history';
import { PROSE, TEST, WorkTree } from './work-tree';

/** Its texts are not yet ready to send. */
export type FoundPassage = Omit<TruthPassage, 'isSuspect'>;

interface Chunk {
  readonly path: string;
  /** The 0-based number of its first line. */
  readonly start: number;
}

/** Longer chunks show more context, and let fewer statements share a request. */
const CHUNK_LINES = 14;
const MAX_LINE_LENGTH = 200;
const MAX_BODY_LENGTH = 400;
const [CODE_PASSAGES, PROSE_PASSAGES, COMMIT_PASSAGES, NAMED_PASSAGES] = [3, 1, 3, 2];
/** Dotfiles, agents' own notes, and files that often hold keys or data. Masking knows only some secrets. */
const PRIVATE = [
  /(?:^|\/)\.(?!github\/)|(?:^|\/)(?:CLAUDE|AGENTS|GEMINI|MEMORY)[\w.]*\.md$/i,
  /\.(?:env|tfvars|tfstate)(?![a-z])|(?:^|[/_-])env(?:\.(?:local|dev|prod|stag|test)\w*)*$/i,
  /\.(?:pem|key|p8|ppk|asc|gpg|ovpn|csv|tsv|dump)(?:\.(?:bak|backup|old|orig|txt))?$/i,
  /(?:^|[/._-])(?:secrets|credentials|creds|passwords|htpasswd|passwd|kubeconfig)(?:[/._-]|$)/i,
  /(?:secret|credential|password|token|key|service[_-]?account[\w-]*)s?\.(?:json|ya?ml|toml|ini|properties|conf|cfg|xml|txt)$/i,
  /(?:^|\/)(?:id_(?:rsa|dsa|ecdsa|ed25519)\w*|secret\.\w+|wp-config\.php|local[._]settings\.\w+|(?:local|keystore)\.properties)$/i,
];
const IDENTIFIER = /\w*(?:[A-Za-z\d]_[A-Za-z\d]|[a-z\d][A-Z])\w*|--[a-z][\w-]+/g;

/** The terms of a text, and its whole identifiers, which are far rarer than their parts. */
export function searchTermsOf(text: string): Set<string> {
  const terms = termsOf(text);
  for (const word of text.split(/[^\w-]+/))
    for (const name of word.match(IDENTIFIER) ?? []) terms.add(`=${name}`);
  return terms;
}

export class RepositoryPassages {
  readonly #lines = new Map<string, string[]>();

  private constructor(
    private readonly tree: WorkTree,
    private readonly facts: CodeFacts | undefined,
    private readonly chunks: TermIndex<Chunk>,
    private readonly commits: TermIndex<Commit & { readonly body: string }>,
  ) {}

  /** Only files that git tracks are read, and none in `stores`. Undefined if git cannot read the repository. */
  static async of(
    root: string,
    {
      wanted,
      stores,
      facts,
    }: { wanted: ReadonlySet<string>; stores: readonly string[]; facts: CodeFacts | undefined },
    jobs: Cancellation,
  ): Promise<RepositoryPassages | undefined> {
    const tree = await WorkTree.at(root, jobs, 'tracked');
    if (!tree) return undefined;
    const memory = stores.map((store) => `${relative(root, store).replaceAll('\\', '/')}/`);
    const chunks = new TermIndex<Chunk>(wanted);
    for (const path of tree.files) {
      if (PRIVATE.some((pattern) => pattern.test(path)) || memory.some((folder) => path.startsWith(folder)))
        continue;
      await jobs.checkCancelled();
      const lines = linesOf(tree.read(path).toString());
      for (let start = 0; start < lines.length; start += CHUNK_LINES)
        chunks.add(
          { path, start },
          searchTermsOf([path, ...lines.slice(start, start + CHUNK_LINES)].join('\n')),
        );
    }
    const commits = new TermIndex<Commit & { body: string }>(wanted);
    const history = await GitHistory.at(root, jobs);
    const bodies = await history.bodies();
    // A rebased or picked commit may be in the history twice.
    for (const commit of new Map(history.commits.map((one) => [one.subject, one])).values()) {
      const body = masked(bodies.get(commit.id) ?? '').slice(0, MAX_BODY_LENGTH);
      commits.add({ ...commit, body }, searchTermsOf(`${commit.subject}\n${body}`));
    }
    return new RepositoryPassages(tree, facts, chunks, commits);
  }

  /** `since` is when the statement was written, if that is known. An earlier commit cannot have outdated it. */
  find(query: Query, mentions: readonly Mention[], since = 0): FoundPassage[] {
    const isLater = ({ time }: Commit): boolean => Date.parse(time) >= since;
    const ranked = this.chunks.search(query, 200);
    const named = mentions.flatMap((mention) => this.#chunkOf(mention, ranked) ?? []);
    const code = ranked.filter(({ path }) => !PROSE.test(path));
    // Tests repeat the words of the code that they test, and would crowd it out.
    const [test] = code.slice(0, CODE_PASSAGES).filter(({ path }) => TEST.test(path));
    const chosen = new Set([
      ...[...new Set(named)].slice(0, NAMED_PASSAGES),
      ...code.filter((chunk) => !TEST.test(chunk.path) || chunk === test).slice(0, CODE_PASSAGES),
      ...ranked.filter(({ path }) => PROSE.test(path)).slice(0, PROSE_PASSAGES),
    ]);
    const removals = [...new Set(mentions.map(({ name }) => name))].flatMap((name) => {
      const removal = this.facts?.removed.get(name);
      if (!removal || !isLater(removal.commit)) return [];
      const { commit, path, renamedTo } = removal;
      const what = renamedTo
        ? `renamed ${name}, which is now ${renamedTo}`
        : `removed ${name} (${path}), and the project no longer has it`;
      return this.#commitPassage(commit, `This commit ${what}.`, path);
    });
    return [
      ...[...chosen].map((chunk) => this.#codePassage(chunk)),
      ...removals.slice(0, NAMED_PASSAGES),
      ...this.commits
        .search(query, COMMIT_PASSAGES, isLater)
        .map(({ body, ...commit }) => this.#commitPassage(maskedCommit(commit), body)),
    ];
  }

  /** The best chunk of a file that the statement names, or that defines a name in it. */
  #chunkOf({ kind, name }: Mention, ranked: readonly Chunk[]): Chunk | undefined {
    if (kind === 'name') {
      const uses = this.chunks.search(
        new Map([[`=${name}`, 1]]),
        60,
        ({ path }) => !PROSE.test(path) && !TEST.test(path),
      );
      const isDefinition = (chunk: Chunk): boolean =>
        this.#linesIn(chunk).some((line) => line.includes(name) && defines(line, name));
      return uses.find(isDefinition);
    }
    const files = kind === 'path' ? this.tree.paths.endingWith(inRepository(name, this.tree.root) ?? '') : [];
    return ranked.find(({ path }) => files.includes(path));
  }

  /** Masked as a whole file, since a key that spans lines is not recognised from a part. */
  #linesIn({ path, start }: Chunk, isSent = false): string[] {
    const key = `${isSent} ${path}`;
    const read = (): string => this.tree.read(path).toString();
    const lines = this.#lines.get(key) ?? linesOf(isSent ? masked(read()) : read());
    this.#lines.set(key, lines);
    return lines.slice(start, start + CHUNK_LINES);
  }

  #codePassage(chunk: Chunk): FoundPassage {
    const { path, start } = chunk;
    const text = this.#linesIn(chunk, true)
      .map((line) => line.trim())
      .join('\n');
    return {
      heading: `FILE as it is today: ${path}, from line ${start + 1}`,
      text,
      order: 0,
      proofOf: (quote) => {
        const line = start + text.slice(0, findQuote(quote, text)?.[0] ?? 0).split('\n').length;
        return { kind: 'code', path: join(this.tree.root, path), line, text: quote };
      },
    };
  }

  #commitPassage(commit: Commit, body: string, path = ''): FoundPassage {
    return {
      heading: `COMMIT ${commit.id.slice(0, 12)} of ${dayOf(commit.time)}`,
      text: `${commit.subject}\n${body}`,
      order: Date.parse(commit.time),
      proofOf: () => ({ kind: 'commit', repository: this.tree.root, path, ...commit }),
    };
  }
}

function linesOf(text: string): string[] {
  return text.split('\n').map((line) => line.slice(0, MAX_LINE_LENGTH));
}
