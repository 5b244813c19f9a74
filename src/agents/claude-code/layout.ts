import type { Layout } from '../../memory/layout';

/** Every store of Claude Code has this layout, those of subagents too. */
export const LAYOUT: Layout = {
  index: {
    file: 'MEMORY.md',
    limits: { lines: 200, characters: 25_000, dropsMetadata: true },
    line: '- [{title}]({file})',
    separator: ' — ',
  },
  labels: { reason: 'Why', application: 'How to apply' },
  stamps: [
    { field: 'originsessionid', pattern: String.raw`[\da-fA-F-]{1,36}` },
    { field: 'modified', pattern: String.raw`\d{4}-\d\d-\d\d(?:[T ][\d:.]{5,18}(?:Z|[+-][\d:]{2,5})?)?` },
    { field: 'node_type', pattern: 'memory' },
  ],
  originField: 'originsessionid',
  slugField: 'name',
};
