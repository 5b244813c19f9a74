/** Replaces the home folder with `~`, also where it is written with dashes, as in a folder that an agent named after a path. That too would give the user's name away. */
export function withoutHome(text: string, home: string): string {
  const parts = home.replace(/[/\\]$/, '').split(/[/\\]/);
  if (parts.length < 2) return text;
  const path = parts.map((part) => part.replace(/[$()*+.?[\]^{|}]/g, '\\$&')).join('[/\\\\]{1,2}');
  const dashed = parts.join('/').replace(/[^a-z\d]/gi, '-');
  return text.replace(new RegExp(`${path}(?![\\w-])|${dashed}(?![a-z\\d])`, 'gi'), '~');
}
