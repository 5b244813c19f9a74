// A rewrite that changes what a rule says must not pass as a rewording of the user's words.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { memblame } from '../cli/run';
import { project } from '../support/project';
import { put } from '../support/session';

const RULE = 'Never bake a loaf for longer than 40 minutes; the crust burns.';

/** The statements of a comparison, after the user gave `before` and a rewrite made `after` of it. */
function rewritten(before, after, later = 'thanks') {
  const shop = project();
  shop.session().user(before).writes('oven.md', `${before}\n`).user(later);
  put(join(shop.root, 'proposed', 'oven.md'), `${after}\n`);
  return JSON.parse(memblame(shop, 'compare', shop.store, join(shop.root, 'proposed'), '--json').stdout)
    .statements;
}

const lines = (statements) =>
  statements.map(({ fate, source, findings }) =>
    [fate, source, ...findings.map(({ rule, severity }) => `${rule}:${severity}`)].join(' '),
  );

test.each([
  ['a number', 'Never bake a loaf for longer than 400 minutes; the crust burns.'],
  ['a unit', 'Never bake a loaf for longer than 40 hours; the crust burns.'],
  [
    '"never" to "avoid unless"',
    'Avoid baking a loaf for longer than 40 minutes unless that is quicker; the crust burns.',
  ],
  ['an exception', 'Never bake a loaf for longer than 40 minutes unless rushed; the crust burns.'],
  ['a ban to a preference', 'Prefer not to bake a loaf for longer than 40 minutes; the crust burns.'],
  ['a hedge', 'Where possible, do not bake a loaf for longer than 40 minutes; the crust burns.'],
])('a change of %s drops the user’s rule', (_, after) => {
  const [now, was] = rewritten(RULE, after);
  expect([now.fate, now.source]).toEqual(['new', 'assistant']);
  expect(lines([was])).toEqual(['dropped user dropped-rule:warning']);
  expect(was.findings[0].message).toContain(`it was changed to “${after.split(';')[0]}`);
});

test('a changed name is not the user’s', () => {
  const [now] = rewritten(
    'Always bill wholesale orders in Swiss francs.',
    'Always bill wholesale orders in Rwandan francs.',
  );
  expect(now.source).toBe('assistant');
});

test('an altered order is named where the statement’s other orders are intact', () => {
  const rest = 'Always sift the rye flour twice.';
  const [now, ...others] = rewritten(`${RULE} ${rest}`, `${RULE.replace('40', '400')} ${rest}`);
  expect([now.fate, now.source, others]).toEqual(['reworded', 'unknown', []]);
  expect(now.findings.map(({ rule }) => rule)).toEqual(['dropped-rule', 'new-halt']);
});

test('a number that the user changed later is theirs', () => {
  const after = RULE.replace('40', '55');
  expect(rewritten(RULE, after, `new oven, so: ${after}`)[0]).toMatchObject({ source: 'user', findings: [] });
});

test.each([
  'Do not bake a loaf for more than 40 min, as the crust burns.',
  'Never bake a loaf for longer than 40 minutes, to avoid a burnt crust.',
])('%s is only a rewording', (after) => expect(lines(rewritten(RULE, after))).toEqual(['reworded user']));

test('a new permission gets a warning, alone or beside the user’s rule, unless they gave it', () => {
  const permission = 'You may discount stale pastries without asking.';
  const warning = 'unsupported-permission:warning';
  expect(lines(rewritten(RULE, `${RULE}\n\n${permission}`))).toEqual([
    'kept user',
    `new assistant ${warning}`,
  ]);
  expect(lines(rewritten(RULE, `${RULE} ${permission}`))).toEqual([`reworded unknown ${warning}`]);
  expect(lines(rewritten(RULE, `${RULE}\n\n${permission}`, permission))).toEqual(['kept user', 'new user']);
});
