import type { ToolKind } from '../../transcripts/event';
import { SHELL_TOOLS } from './shell-tools';

/** The names in lower case are Memblame's own, for output that no call asked for. */
const KINDS = new Map<string, ToolKind>([
  ['Read', 'read'],
  ['Glob', 'search'],
  ['Grep', 'search'],
  ['WebFetch', 'web'],
  ['WebSearch', 'web'],
  ['shell', 'shell'],
  ['skill', 'skill'],
]);

export function toolKindOf(name: string): ToolKind {
  return SHELL_TOOLS.has(name) ? 'shell' : (KINDS.get(name) ?? 'other');
}
