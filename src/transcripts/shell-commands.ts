// What a shell command does, whichever agent runs it.

/** What it only looks for, and so does not put anywhere. */
export const SEARCH_PATTERN = /(?<=\b(?:grep|rg) (?:-[\w-]{1,30} ){0,6})(?:"[^"]{0,400}"|'[^']{0,400}')/g;
/** It fetches from beyond the workspace. */
export const OUTSIDE_COMMAND =
  /(?:^|[\s;|&(])(?:curl|wget|gh|glab|https?|xh|lynx|w3m|iwr|irm|Invoke-(?:WebRequest|RestMethod)|(?:npm|pnpm|yarn|bun|pip3?|gem|cargo|brew) (?:view|info|show|i|install|add|ci))(?:\s|$)/;
