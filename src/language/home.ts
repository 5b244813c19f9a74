import { escapeRegExp } from './regexp';

/** Replaces the home folder with `~`, also in its dashed form (`-home-ana`), with which an agent names its own folders. */
export function withoutHome(text: string, home: string): string {
  const parts = home.replace(/[/\\]$/, '').split(/[/\\]/);
  if (parts.length < 2) return text;
  const path = parts.map(escapeRegExp).join('[/\\\\]{1,2}');
  const dashed = parts.join('/').replace(/[^a-z\d]/gi, '-');
  return text.replace(new RegExp(`${path}(?![\\w-])|${dashed}(?![a-z\\d])`, 'gi'), '~');
}
