// Findings as Markdown for a bug report. Outside text goes into code spans, where no site makes a link, a mention or a picture of it.
import { withoutHome } from '../language/home';
import { plural } from '../language/plural';
import { masked } from '../language/secrets';
import { strengthLabel } from './follow/origin-steps';
import type { Finding, Place, Statement, Store } from './report';
import { placeLabel, sourceLabel, visible } from './summary';

type Quote = (text: string) => string;

/** Every statement and finding of these stores. Filter the stores first to report only some statements. */
export function markdownOf(stores: readonly Store[], home: string): string {
  const quote: Quote = (text) => codeSpan(withoutHome(masked(text), home));
  const blocks = stores.flatMap(({ path, entries, findings }) => {
    const sections = [
      ...entries.flatMap(({ file, statements }) => statements.flatMap((one) => blocksOf(file, one, quote))),
      ...findings.flatMap((one) => [`### ${quote(`${one.file}:${one.line}`)}`, findingItem(one, quote)]),
    ];
    return sections.length > 0 ? [`## Memblame: ${quote(path)}`, ...sections] : [];
  });
  return blocks.join('\n\n');
}

function blocksOf(file: string, statement: Statement, quote: Quote): string[] {
  const { line, text, findings, source, explanation, written, evidence, searched, lineage } = statement;
  const at = (place: Place): string => quote(placeLabel(place));
  const nearest = evidence.length > 0 ? [] : (searched?.nearest ?? []);
  const items = [
    ...findings.map((finding) => findingItem(finding, quote)),
    `- **Source:** ${sourceLabel(source)}. ${quote(explanation)}`,
    statement.opinion && `- ${quote(statement.opinion.message)}`,
    written &&
      `- **Written:** ${quote(`${written.transcript}:${written.line}`)}${written.time ? `, ${quote(written.time)}` : ''}`,
    statement.original !== null && `- **Edited** since the write. It was: ${quote(statement.original)}`,
    ...lineage.map(
      (earlier) => `- **From an earlier note** in ${quote(earlier.file)}: ${quote(earlier.text)}`,
    ),
    ...evidence.map((one) => {
      const author = one.tool ? quote(`${one.tool} ${one.from ?? ''}`) : sourceLabel(one.source);
      const asked = one.answers ? `, in answer to ${quote(one.answers)}` : '';
      return `- **Evidence** (${strengthLabel(one.strength)}), ${author} at ${at(one)}: ${quote(one.excerpt)}${asked}`;
    }),
    searched &&
      `- **Searched:** ${plural(searched.userMessages, 'user message')} and ${plural(searched.toolResults, 'tool result')}`,
    searched?.firstSaid &&
      `- **First said by the model** at ${at(searched.firstSaid)}: ${quote(searched.firstSaid.excerpt)}`,
    ...nearest.map(
      (one) => `- **Near miss**, ${sourceLabel(one.source)} at ${at(one)}: ${quote(one.excerpt)}`,
    ),
  ];
  return [`### ${quote(`${file}:${line}`)}`, `> ${quote(text)}`, items.filter(Boolean).join('\n')];
}

function findingItem({ severity, rule, message }: Finding, quote: Quote): string {
  return `- **${severity === 'warning' ? 'Warning' : 'Info'}, ${rule}:** ${quote(message)}`;
}

function codeSpan(text: string): string {
  const line = visible(text.replace(/[\t\n\r ]+/g, ' ').trim());
  const longest = (line.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const [fence, space] = ['`'.repeat(longest + 1), longest > 0 || line === '' ? ' ' : ''];
  return `${fence}${space}${line}${space}${fence}`;
}
