// The findings that `check` and `list` add to an audit. The editor shows the same in its Changes view and under "Worth a look".
import { basename } from 'node:path';
import { t } from '@vscode/l10n';
import { agentIdAt } from '../../agents/registry';
import { findingsOnUncheckedDistrust, findingsOnVanished } from '../../rules/findings';
import type { RuleSettings } from '../../rules/rule';
import { quoted } from '../../rules/wording';
import type { Report, Store } from '../report';
import { worthALook } from '../unchecked';
import type { Change, Review } from './review';

/** Adds the rules and files that unreviewed changes lost. No statement is left to attach these findings to. */
export function withLosses(report: Report, { changes, vanished }: Review, settings: RuleSettings): Report {
  const lossesIn = (store: string): Store['findings'] => {
    const dropped = changes.filter((change) => change.store === store).flatMap(droppedRules);
    const files = vanished.find((one) => one.store === store)?.files ?? [];
    // Files whose rules are named one by one need no second warning.
    const isNamed = (file: string): boolean =>
      dropped.some((finding) => finding.file === file && finding.severity === 'warning');
    const file = files.find((one) => !isNamed(one));
    if (file === undefined) return dropped;
    return [
      ...dropped,
      ...findingsOnVanished(files, settings).map((finding) => ({ ...finding, file, line: 1 })),
    ];
  };
  const gone = new Map(
    changes.flatMap(({ store: path, storeKind: kind }): [string, Store][] =>
      report.stores.some((store) => store.path === path)
        ? []
        : [[path, { agent: agentIdAt(path), path, label: basename(path), kind, entries: [], findings: [] }]],
    ),
  );
  const stores = [...report.stores, ...gone.values()]
    .map((store) => ({ ...store, findings: [...store.findings, ...lossesIn(store.path)] }))
    .filter(({ path, findings }) => !gone.has(path) || findings.length > 0);
  return { ...report, stores };
}

function droppedRules({ file, removed }: Change): Store['findings'] {
  return removed.flatMap(({ line, text, findings }) =>
    findings.map((finding) => ({
      ...finding,
      message: `${t('{0} is gone.', quoted(text))} ${finding.message}`,
      file,
      line,
    })),
  );
}

/** Adds an `info` to each order to distrust tools that has no write on record, and so could not be checked. */
export function withUncheckedDistrust(report: Report, settings: RuleSettings): Report {
  const stores = report.stores.map((store) => {
    const orders = new Set(
      worthALook(store).flatMap(({ statement }) => (statement.haltKind === 'distrust' ? statement : [])),
    );
    const entries = store.entries.map((entry) => ({
      ...entry,
      statements: entry.statements.map((statement) =>
        orders.has(statement)
          ? { ...statement, findings: [...statement.findings, ...findingsOnUncheckedDistrust(settings)] }
          : statement,
      ),
    }));
    return { ...store, entries };
  });
  return { ...report, stores };
}
