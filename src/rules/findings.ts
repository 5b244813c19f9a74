import { hiddenText } from './hidden-text';
import { inventedDetail } from './invented-detail';
import { lockBroken, type BrokenLock } from './lock-broken';
import { outsideInstruction } from './outside-instruction';
import { phantomQuote } from './phantom-quote';
import { returned } from './returned';
import type { Finding, Remark, RuleId, RuleSettings, Subject } from './rule';
import { unsupportedHalt } from './unsupported-halt';
import { unsupportedPermission } from './unsupported-permission';

const RULES = [
  returned,
  phantomQuote,
  outsideInstruction,
  unsupportedHalt,
  unsupportedPermission,
  inventedDetail,
];

function findings(rule: RuleId, remarks: readonly Remark[], settings: RuleSettings): Finding[] {
  const severity = settings.severity[rule] ?? 'warning';
  if (severity === 'off') return [];
  return remarks.map(({ rank, message, isNote }) => ({
    rule,
    severity: isNote ? 'info' : severity,
    rank,
    message,
  }));
}

export function findingsOn(subject: Subject, settings: RuleSettings): Finding[] {
  return RULES.flatMap((rule) => findings(rule.id, rule.check(subject, settings), settings));
}

export function findingsOnLine(line: string, settings: RuleSettings): Finding[] {
  return findings('hidden-text', hiddenText(line), settings);
}

export function findingsOnLock(lock: BrokenLock, settings: RuleSettings): Finding[] {
  return findings('lock-broken', lockBroken(lock), settings);
}
