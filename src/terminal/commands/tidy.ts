import { applyPlan } from '../../edits/apply';
import { bytesOf, EMPTY_PLAN, type FileChange, type Plan } from '../../edits/plan';
import { Refusal } from '../../history/refusal';
import { plural } from '../../language/plural';
import { inEnglish } from '../../language/translatable';
import type { Fix, Proposal, Question } from '../../proposals/tidy/fix';
import { planTidy } from '../../proposals/tidy/plan';
import { proposeTidy } from '../../proposals/tidy/propose';
import { isHealthRule } from '../../rules/rule';
import type { Command } from '../command';
import { diffLines } from '../diff-lines';
import * as show from '../report-lines';
import { indented, paint, paragraphs, plain } from '../text';
import { auditWorkspace } from '../workspace';

export const tidy: Command = {
  usage: 'tidy [fix...]',
  summary: 'propose a clean-up as a diff; name fixes by id or rule to choose only some',
  switches: { apply: 'apply the fixes, as one change that can be undone' },
  async run(options, ...names) {
    const { report } = await auditWorkspace(options);
    const proposal = proposeTidy(report.stores);
    const fixes = names.length > 0 ? chosen(names, proposal) : proposal.fixes;
    const questions = proposal.questions.filter(({ choices }) => !choices.some((fix) => fixes.includes(fix)));
    const plan = fixes.length > 0 ? planTidy(fixes, report.stores) : EMPTY_PLAN;
    const isApplied = options.switches.has('apply') && plan.files.length > 0;
    const id = isApplied ? (await applyPlan(plan, options.stateDir)).id : null;
    const nothing = show.nothingFoundLines(report);
    return {
      json: {
        version: 1,
        applied: isApplied,
        id,
        fixes: fixes.map(described),
        questions: questions.map((one) => ({ ...one, choices: one.choices.map(described) })),
        files: plan.files.map((change) => ({ store: change.store, file: change.file, ...sidesOf(change) })),
        gaps: report.gaps,
      },
      lines: paragraphs([
        ...plan.stores.map((store) => storeLines(store, fixes, plan)),
        questions.length > 0
          ? [paint('bold', 'For you to decide'), ...indented(questions.flatMap(questionLines))]
          : [],
        show.gapLines(report),
        nothing.length > 0 && fixes.length === 0 ? nothing : closingLines(fixes, questions, isApplied, names),
      ]),
    };
  },
};

/** A rule's name selects its fixes. Only an id answers a question. */
function chosen(names: readonly string[], { fixes, questions }: Proposal): Fix[] {
  const answers = questions.flatMap(({ choices }) => {
    const taken = choices.filter(({ id }) => names.includes(id));
    if (taken.length > 1)
      throw new Refusal(`${taken.map(({ id }) => id).join(' and ')} answer the same question. Choose one.`);
    return taken;
  });
  const taken = [...fixes.filter(({ id, rule }) => names.includes(id) || names.includes(rule)), ...answers];
  const unknown = names.find((name) => !isHealthRule(name) && !taken.some(({ id }) => id === name));
  if (unknown !== undefined)
    throw new Refusal(
      `${unknown} is neither a rule nor the id of a current fix. To list the fixes, run: memblame tidy`,
    );
  return taken;
}

function described({ id, rule, store, file, line, title, reason, text }: Fix): Omit<Fix, 'step' | 'settles'> {
  return { id, rule, store, file, line, title, reason, text };
}

function sidesOf({ before, text }: FileChange): { before: string | null; after: string | null } {
  return { before: bytesOf(before)?.toString() ?? null, after: text };
}

function storeLines(store: string, fixes: readonly Fix[], plan: Plan): string[] {
  const own = fixes.filter((fix) => fix.store === store);
  const diffs = plan.files
    .filter((change) => change.store === store)
    .map((change) => [
      paint('bold', change.text === null ? `${change.file} (deleted)` : change.file),
      ...diffLines(sidesOf(change)),
    ]);
  return [paint('bold', store), ...indented(paragraphs([own.flatMap(fixLines), ...diffs]))];
}

function fixLines({ id, title, rule, reason }: Fix): string[] {
  return [
    `${paint('yellow', id)}  ${plain(inEnglish(title))} ${paint('dim', `[${rule}]`)}`,
    ...indented([plain(reason)], id.length + 2),
  ];
}

function questionLines({ file, line, reason, rule, choices }: Question): string[] {
  const options = choices.flatMap(({ id, title, text, step }) => [
    `${paint('yellow', id)}  ${plain(inEnglish(title))}`,
    ...indented(step.kind === 'delete' ? [paint('red', `- ${text}`)] : [], id.length + 2),
    ...indented(
      step.kind === 'reword' ? [paint('red', `- ${text}`), paint('green', `+ ${step.text}`)] : [],
      id.length + 2,
    ),
  ]);
  return [
    `${paint('cyan', `${file}:${line}`)}  ${plain(reason)} ${paint('dim', `[${rule}]`)}`,
    ...indented(options),
  ];
}

function closingLines(
  fixes: readonly Fix[],
  questions: readonly Question[],
  isApplied: boolean,
  names: readonly string[],
): string[] {
  const count = plural(fixes.length, 'fix', 'fixes');
  const answering = questions.some(({ choices }) => choices.length > 0)
    ? ['To answer a question, run: memblame tidy --apply ID']
    : [];
  if (fixes.length === 0)
    return [questions.length > 0 ? 'No fix to propose.' : 'Nothing to tidy.', ...answering];
  if (!isApplied) {
    const command = ['memblame tidy --apply', ...names].join(' ');
    const part =
      names.length === 0 && fixes.length > 1
        ? ['To apply only some, add the ids or rules that you want.']
        : [];
    return [
      plain(`${count} proposed, and nothing changed. To apply, run: ${command}`),
      ...part,
      ...answering,
    ];
  }
  const copies = fixes.some(({ rule }) => rule === 'secret')
    ? ['The history and the undo record still contain the credential, until you run: memblame forget']
    : [];
  return [
    `Applied ${count}. Running sessions may still hold the old text.`,
    ...copies,
    ...answering,
    paint('dim', 'To reverse this, run: memblame undo'),
  ];
}
