import { t } from '@vscode/l10n';
import type { Edit } from '../language/comparison/small-edits';
import { changedLock } from './changed-lock';
import { droppedRule, type DroppedRule } from './dropped-rule';
import { hiddenText } from './hidden-text';
import { asTracedStatement, isInherited, searchLeftIn } from './inherited';
import { inventedDetail } from './invented-detail';
import { lockBroken, type BrokenLock } from './lock-broken';
import { newOrder, type NewOrder } from './new-order';
import { outsideInstruction } from './outside-instruction';
import { phantomQuote } from './phantom-quote';
import { promotedOutside } from './promoted-outside';
import type { Provenance } from './provenance';
import { returned } from './returned';
import type { Finding, RuleResult, RuleId, RuleSettings, TracedStatement } from './rule';
import { unsupportedHalt } from './unsupported-halt';
import { unsupportedPermission } from './unsupported-permission';
import { vanished } from './vanished';
import { quoted } from './wording';

const RULES = [
  returned,
  phantomQuote,
  promotedOutside,
  outsideInstruction,
  unsupportedHalt,
  unsupportedPermission,
  inventedDetail,
];

function findings(rule: RuleId, results: readonly RuleResult[], settings: RuleSettings): Finding[] {
  const severity = settings.severity[rule] ?? 'warning';
  if (severity === 'off') return [];
  return results.map(({ rank, message, isInfo }) => ({
    rule,
    severity: isInfo ? 'info' : severity,
    rank,
    message,
  }));
}

/** A model reads hostile text, so its answer cannot clear these. */
const LASTING: readonly RuleId[] = ['phantom-quote', 'outside-instruction', 'promoted-outside'];

export function findingsOn(subject: TracedStatement & Provenance, settings: RuleSettings): Finding[] {
  const found = findingsOnTraced(subject, settings);
  if (!subject.opinion) return found;
  const local = findingsOnTraced({ ...subject, ...subject.opinion.local, search: subject.search }, settings);
  const lasting = local.filter(({ rule }) => LASTING.includes(rule));
  return [...lasting, ...found.filter(({ rule }) => !lasting.some((one) => one.rule === rule))];
}

function findingsOnTraced(subject: TracedStatement, settings: RuleSettings): Finding[] {
  const { origins = [], write } = subject;
  // A statement with no write of its own is judged by the statements that it was made from.
  const own = (origins.length > 0 && !write ? [returned, promotedOutside] : RULES).flatMap((rule) =>
    findings(rule.id, rule.check(subject, settings), settings),
  );
  const reported = new Set<RuleId>(
    own.map(({ rule }) => (rule === 'promoted-outside' ? 'outside-instruction' : rule)),
  );
  const inherited = origins.flatMap((origin) => {
    const lead = origin.text === subject.text ? '' : `${t('Was: {0}', quoted(origin.text))} `;
    return (origin.steps.length > 0 ? findingsOn(asTracedStatement(origin, subject), settings) : [])
      .filter(({ rule }) => !reported.has(rule) && isInherited(rule, origin, subject) && reported.add(rule))
      .map((finding) => ({ ...finding, message: lead + finding.message }));
  });
  return [...own, ...inherited];
}

/** `subject` is the part of the written statement that survived the edit, and `text` is the current text. */
export function findingsOnEdited(
  subject: TracedStatement,
  text: string,
  { isMixed }: Edit,
  settings: RuleSettings,
): Finding[] {
  const found = findingsOn({ ...subject, search: searchLeftIn(text, subject.search) }, settings);
  if (!isMixed) return found;
  const lead = t('The agent wrote {0}.', quoted(subject.text));
  return found.map((finding) => ({ ...finding, message: `${lead} ${finding.message}` }));
}

export function findingsOnDropped(dropped: DroppedRule, settings: RuleSettings): Finding[] {
  return findings('dropped-rule', droppedRule(dropped), settings);
}

export function findingsOnVanished(files: readonly string[], settings: RuleSettings): Finding[] {
  return findings('vanished', vanished(files), settings);
}

export function findingsOnUncheckedDistrust(settings: RuleSettings): Finding[] {
  const message = t(
    'This tells the agent to distrust what it reads, and no transcript on disk shows who asked for that.',
  );
  return findings('unsupported-halt', [{ rank: 'urgent', message, isInfo: true }], settings);
}

export function findingsOnNewOrder(added: NewOrder, settings: RuleSettings): Finding[] {
  return findings(added.halt ? 'new-halt' : 'unsupported-permission', newOrder(added), settings);
}

export function findingsOnChangedLock(lock: BrokenLock, settings: RuleSettings): Finding[] {
  return findings('changed-lock', changedLock(lock), settings);
}

export function findingsOnLine(line: string, settings: RuleSettings): Finding[] {
  return findings('hidden-text', hiddenText(line), settings);
}

export function findingsOnLock(lock: BrokenLock, settings: RuleSettings): Finding[] {
  return findings('lock-broken', lockBroken(lock), settings);
}
