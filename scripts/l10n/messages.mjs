// Finds the English text that needs a translation, and what is wrong with the translations.
import { existsSync, readFileSync } from 'node:fs';
import fastGlob from 'fast-glob';
import ts from 'typescript';

export const LANGUAGES = ['ko', 'ja'];

/** This file passes to `t` the texts that were given to `msg`. */
const TRANSLATOR = 'src/language/translatable.ts';

export function readJson(path) {
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {};
}

export function scan(path, text) {
  const file = ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true);
  const found = { messages: [], problems: [] };
  const complain = (node, problem) =>
    found.problems.push(`${path}:${file.getLineAndCharacterOfPosition(node.getStart()).line + 1} ${problem}`);

  function visit(node) {
    const callee = ts.isCallExpression(node) ? node.expression.getText() : '';
    if (['t', 'vscode.l10n.t', 'msg'].includes(callee)) {
      const [message, ...values] = node.arguments;
      if (ts.isStringLiteralLike(message)) {
        found.messages.push(message.text);
        if (new Set(message.text.match(/\{\d+\}/g)).size !== values.length)
          complain(node, 'has not one value for each placeholder');
      } else if (path !== TRANSLATOR) complain(node, 'translates something other than a plain string');
      // The editor loads its own bundle before the extension, and the core is given it afterwards.
      if (callee === 't' && !ts.findAncestor(node, ts.isFunctionLike))
        complain(node, 'translates at import, before the language is set');
    }
    ts.forEachChild(node, visit);
  }

  visit(file);
  return found;
}

export function scanSource() {
  const files = fastGlob
    .sync('src/**/*.ts')
    .sort()
    .map((path) => scan(path, readFileSync(path, 'utf8')));
  const all = (field) => [...new Set(files.flatMap((file) => file[field]))];
  return { messages: all('messages'), problems: all('problems') };
}

/** Each file of translations, with the English that it must cover, by key. */
export function catalogs({ messages }) {
  const source = Object.fromEntries(messages.toSorted().map((message) => [message, message]));
  return LANGUAGES.flatMap((language) => [
    { path: `l10n/bundle.l10n.${language}.json`, english: source },
    { path: `package.nls.${language}.json`, english: readJson('package.nls.json') },
  ]);
}

/** What a translation must carry over as it is: placeholders, icons, command links and links to settings. */
function fixedParts(text) {
  const parts = text.match(/\{\d+\}|\$\([\w~-]+\)|\]\([^)]*\)|`#[^#]+#`/g);
  return [...new Set(parts)].sort().join(' ');
}

export function problemsOf(english, translated) {
  return [
    ...Object.entries(english).flatMap(([key, text]) => {
      if (!translated[key]) return `missing: ${key}`;
      return fixedParts(text) === fixedParts(translated[key])
        ? []
        : `other placeholders, icons or links: ${key}`;
    }),
    ...Object.keys(translated).flatMap((key) => (key in english ? [] : `left over: ${key}`)),
  ];
}

/** The manifest's fields that the editor shows as text. */
const SHOWN =
  /^(?:title|shortTitle|name|label|contents|altText|description|markdownDescription|(?:markdownE|e)numDescriptions|enumItemLabels)$/;

export function problemsOfManifest({ description, capabilities, contributes }, english) {
  const texts = (value, field) =>
    typeof value === 'string'
      ? SHOWN.test(field) && value !== 'Memblame'
        ? [value]
        : []
      : Object.entries(value ?? {}).flatMap(([key, inner]) =>
          texts(inner, Array.isArray(value) ? field : key),
        );
  // The editor translates no language's name.
  const shown = texts({ description, capabilities, ...contributes, languages: undefined }, '');
  const keys = shown.flatMap((text) => /^%(.+)%$/.exec(text)?.[1] ?? []);
  return [
    ...shown.flatMap((text) => (/^%.+%$/.test(text) ? [] : `not a %key%: ${text}`)),
    ...keys.flatMap((key) => (english[key] ? [] : `missing: ${key}`)),
    ...Object.keys(english).flatMap((key) => (keys.includes(key) ? [] : `left over: ${key}`)),
  ];
}
