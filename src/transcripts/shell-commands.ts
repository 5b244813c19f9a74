// What a shell command does, whichever agent runs it.

/** The pattern of a `grep` or `rg`, which is searched for and not written anywhere. */
export const SEARCH_PATTERN = /(?<=\b(?:grep|rg) (?:-[\w-]{1,30} ){0,6})(?:"[^"]{0,400}"|'[^']{0,400}')/g;
/** A command that fetches content from outside the workspace. */
export const OUTSIDE_COMMAND =
  /(?:^|[\s;|&(])(?:curl|wget|gh|glab|https?|xh|lynx|w3m|iwr|irm|Invoke-(?:WebRequest|RestMethod)|(?:npm|pnpm|yarn|bun|pip3?|gem|cargo|brew) (?:view|info|show|i|install|add|ci))(?:\s|$)/;
