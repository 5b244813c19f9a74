// Fields that hold either the user's own text or one of a few names that Memblame gives. Only those names are translated.
import { t } from '@vscode/l10n';

/** A file, command or address, or the name that stands in where there is none. */
export function shownOrigin(origin: string): string {
  if (origin === 'attached file') return t('attached file');
  if (origin === 'an approved plan') return t('an approved plan');
  if (origin === 'editor selection') return t('editor selection');
  return origin === 'pasted text' ? t('pasted text') : origin;
}

/** Agents begin most commands with `cd FOLDER`, which would fill the room that a heading has for the command. */
export function withoutLeadingCd(command: string): string {
  return command.replace(/^cd +(?:"[^"$`]*"|'[^']*'|[^\s;&|"'$`]+)[ \t\r]*(?:&&|[;\n])\s*(?=\S)/, '… ');
}

/** A lock finds its section by the title, so the title itself stays the same in every language. */
export function shownTitle({ kind, file, title }: { kind: string; file: string; title: string }): string {
  if (kind === 'index') return t('Index');
  return title === `Notes in ${file}` ? t('Notes in {0}', file) : title;
}
