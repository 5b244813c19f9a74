// Which files of a repository are its source code.

const LANGUAGES =
  'c h cc cpp hpp cs go rs java kt kts scala swift m dart js jsx mjs cjs ts tsx vue svelte py rb php ex exs erl hrl lua gd zig sh ps1 sql'.split(
    ' ',
  );
/** The endings of the files in which a removed definition counts, and the parts of paths where it does not. */
const SOURCES = [...LANGUAGES.map((extension) => `.${extension}`), 'package.json', 'Makefile', 'justfile'];
const BORROWED = ['.min.js', 'node_modules/', 'vendor/'];

/** Patterns for the kinds of source file that a project has. Each further pattern slows git down. */
export function sourcePatternsFor(files: readonly string[]): string[] {
  const own = SOURCES.filter((ending) => files.some((file) => file.endsWith(ending)));
  const borrowed = own.length > 0 ? BORROWED.filter((part) => files.some((file) => file.includes(part))) : [];
  return [...own.map((ending) => `*${ending}`), ...borrowed.map((part) => `:(exclude)*${part}*`)];
}

/** Whether a path is that of a file that is neither source code nor part of the docs or pages. */
export function isData(path: string): boolean {
  const extension = /\.(\w+)$/.exec(path)?.[1];
  return extension !== undefined && ![...LANGUAGES, 'md', 'mdx', 'html', 'css', 'scss'].includes(extension);
}
