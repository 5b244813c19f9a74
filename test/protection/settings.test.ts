import { chmodSync, existsSync, lstatSync, mkdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { hookCommand } from '../../src/agents/claude-code/hook-command';
import { addDenyRule, denyRulesFor, removeDenyRule } from '../../src/agents/claude-code/settings';
import { hookEdits } from '../../src/agents/hook-settings';
import { wordsOf } from '../../src/agents/hook-command';
import { raiseRetention, retentionOf, takeRetentionOffer } from '../../src/protection/retention';
import { editSettingsFile } from '../../src/protection/settings-file';
import { project } from '../support/project';
import { put } from '../support/session';

const { addHook, removeHook } = hookEdits({
  event: 'PreToolUse',
  script: { built: 'guard.js', copy: 'guard.cjs' },
  matcher: 'Write',
  timeout: 10,
});

const RULE = 'Edit(//notes/a.md)';
const draftOf = (text) => ({ text, emptyContainers: {} });

const LAYOUTS = [
  null,
  '',
  '\uFEFF',
  '{}',
  '{ }\n',
  '// nothing yet',
  '{\n  // nothing yet\n}\n',
  '{"model":"opus"}',
  '{ "permissions": { "deny": [] } }',
  '{ "permissions": {}, "hooks": { "PreToolUse": [ ] } }',
  '{\n  "model": "opus" // the usual  \n}\n',
  '\uFEFF{\r\n\t"permissions": {\r\n\t\t"deny": [\r\n\t\t\t"Read(.env)", /* secrets */\r\n\t\t],\r\n\t},\r\n}\r\n',
  '{\n    "permissions": {\n        "deny": ["Read(.env)"],\n        "allow": []\n    }\n    // end\n}',
  '{\n  "permissions": { "deny": [ // none\n  ] },\n  "hooks": {\n    "PreToolUse": [{ "hooks": [{ "type": "command", "command": "lint" }] }]\n  }\n}\n',
  '{"permissions":{"deny":["Read(.env)" // why\n,]}, "model": "opus" /* a\n b */ }',
];

test('whatever is added and then removed, in any order, leaves the same bytes', () => {
  const steps = [
    [(draft) => addDenyRule(draft, RULE), (draft) => removeDenyRule(draft, RULE)],
    [(draft) => addDenyRule(draft, 'Edit(//b.md)'), (draft) => removeDenyRule(draft, 'Edit(//b.md)')],
    [(draft) => addHook(draft, { command: 'node guard.cjs' }), (draft) => removeHook(draft)],
  ];
  const order = fc.shuffledSubarray(steps, { minLength: steps.length });
  fc.assert(
    fc.property(fc.constantFrom(...LAYOUTS), order, order, (text, adding, removing) => {
      const added = adding.reduce((draft, [add]) => add(draft), draftOf(text));
      const { permissions, hooks } = parse(added.text.replace('\uFEFF', ''));
      expect(permissions.deny).toEqual(expect.arrayContaining([RULE, 'Edit(//b.md)']));
      expect(hooks.PreToolUse.at(-1).hooks[0].command).toBe('node guard.cjs');
      expect(removing.reduce((draft, [, remove]) => remove(draft), added)).toEqual(draftOf(text));
    }),
    { seed: 1, numRuns: 1500 },
  );
});

test('an addition follows the layout, and leaves a comment with its line', () => {
  const before = '{\r\n\t"model": "opus" // the usual\r\n}\r\n';
  expect(addDenyRule(draftOf(before), RULE).text).toBe(
    `{\r\n\t"model": "opus", // the usual\r\n\t"permissions": {\r\n\t\t"deny": [\r\n\t\t\t"${RULE}"\r\n\t\t]\r\n\t}\r\n}\r\n`,
  );
});

test('what the person wrote in between stays', () => {
  const added = addDenyRule(draftOf('{}'), RULE);
  const after = (from, to) => removeDenyRule({ ...added, text: added.text.replace(from, to) }, RULE).text;
  expect(parse(after(`"${RULE}"`, `"${RULE}", "Read(.env)"`))).toEqual({
    permissions: { deny: ['Read(.env)'] },
  });
  expect(after(`"${RULE}"`, `"${RULE}" // mine`)).toContain('// mine');
  expect(parse(after('{', '{ "model": "opus",'))).toEqual({ model: 'opus' });
});

test('a hook that shares a group with the person’s own goes alone', () => {
  const group = (...commands) => ({
    hooks: { PreToolUse: [{ hooks: commands.map((command) => ({ command })) }] },
  });
  const { text } = removeHook(draftOf(JSON.stringify(group('node guard.cjs', 'lint'))));
  expect(parse(text)).toEqual(group('lint'));
});

test.each([
  ['/home/ana/my notes/é.md', ['Edit(//home/ana/my notes/é.md)']],
  ['/srv/e\u0301.md', ['Edit(//srv/e\u0301.md)', 'Edit(//srv/é.md)']],
  ['/srv/a (old)/[1]*.md', ['Edit(//srv/a \\(old\\)/\\\\[1\\\\]?.md)']],
  ['C:\\Users\\Ana\\memory\\a.md', ['Edit(//c/Users/Ana/memory/a.md)']],
  ['\\\\server\\share\\a.md', []],
])('the rules for %s', (path, rules) => {
  expect(denyRulesFor([path])).toEqual(rules);
});

test('a command keeps each path as one word', () => {
  const words = ['/opt/my node/node', "/home/o'neil/$HOME `x`/guard.cjs"];
  const { command } = hookCommand(words, () => '2.1.358', 'linux');
  expect(wordsOf({ command }, 'linux')).toEqual(words);
  expect(wordsOf({ command: `${command} | tee log` }, 'linux')).toBeUndefined();
});

test('on Windows a hook needs no shell, unless the client is too old for that', () => {
  const [node, script] = ['C:\\Program Files\\node.exe', 'C:\\$work\\guard.cjs'];
  const commandFor = (version, ...words) => hookCommand(words, () => version, 'win32');
  for (const version of ['2.1.139', '2.10.0', undefined])
    expect(commandFor(version, node, script)).toEqual({ command: node, args: [script] });
  expect(commandFor('2.1.74', node)).toEqual({ command: '"C:/Program Files/node.exe"' });
  expect(commandFor('2.1.74', node, script)).toBeUndefined();
});

test('a hook changes between a command line and a list of arguments, and keeps what the person added', () => {
  const [line, list] = [{ command: '"node" "guard.cjs"' }, { command: 'node', args: ['guard.cjs'] }];
  const before = addHook(draftOf(null), line).text.replace('"timeout": 10', '"timeout": 5');
  const listed = addHook(draftOf(before), list);
  expect(parse(listed.text).hooks.PreToolUse[0].hooks).toEqual([{ type: 'command', ...list, timeout: 5 }]);
  expect(addHook(listed, line).text).toBe(before);
  expect(removeHook(listed).text).not.toContain('guard.cjs');
});

function settingsOf(shop, text?) {
  const path = join(shop.configDir, 'settings.json');
  if (text !== undefined) put(path, text);
  return {
    path,
    add: () => editSettingsFile(path, shop.stateDir, (draft) => addDenyRule(draft, RULE)),
    remove: () => editSettingsFile(path, shop.stateDir, (draft) => removeDenyRule(draft, RULE)),
  };
}

test('a file that was missing is missing again', () => {
  const { path, add, remove } = settingsOf(project());
  add();
  expect(JSON.parse(readFileSync(path, 'utf8'))).toEqual({ permissions: { deny: [RULE] } });
  remove();
  expect(existsSync(path)).toBe(false);
});

test('a linked file stays a link, and keeps its mode', () => {
  const shop = project();
  const { path, add, remove } = settingsOf(shop);
  const real = join(shop.home, 'dotfiles', 'claude.json');
  put(real, '{}\n');
  chmodSync(real, 0o640);
  mkdirSync(shop.configDir);
  symlinkSync(real, path);
  add();
  expect(readFileSync(real, 'utf8')).toContain(RULE);
  remove();
  expect([lstatSync(path).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([true, 0o640]);
  expect(readFileSync(real, 'utf8')).toBe('{}\n');
});

test.each([
  ['{\n  "model": "opus"\n  "env": {}\n}', 'is not valid JSON (CommaExpected on line 3)'],
  ['[]', 'does not hold a JSON object'],
  ['{ "permissions": [] }', 'has a "permissions" that is not an object'],
  ['{ "permissions": { "deny": "Read" } }', 'has a "permissions.deny" that is not a list'],
  ['{ "permissions": {}, "permissions": {} }', 'has "permissions" twice'],
  [Buffer.from('\uFEFF{}', 'utf16le'), 'is not UTF-8 text'],
])('%s is refused by name and left alone', (text, why) => {
  const { path, add } = settingsOf(project(), text);
  expect(add).toThrow(`${path} ${why}, so it was not changed.`);
  expect(readFileSync(path)).toEqual(Buffer.from(text));
});

test('a save by the client at the same moment is not overwritten', () => {
  const shop = project();
  const { path } = settingsOf(shop, '{}');
  const racing = (draft) => (put(path, '{"model":"opus"}'), addDenyRule(draft, RULE));
  expect(() => editSettingsFile(path, shop.stateDir, racing)).toThrow('changed a moment ago');
  expect(readFileSync(path, 'utf8')).toBe('{"model":"opus"}');
});

const scopeOf = (shop, trusted = true) => ({
  workspaces: [{ path: shop.workspace, trusted }],
  configDir: shop.configDir,
});

test('the offer to keep transcripts longer is made once, and raising never lowers', async () => {
  const shop = project();
  const { path } = settingsOf(shop, '{ "model": "opus" }');
  const offers = await Promise.all([1, 2].map(() => takeRetentionOffer(scopeOf(shop), shop.stateDir)));
  expect(offers.filter(Boolean)).toEqual([{ days: 30, setIn: null, settings: path }]);
  expect(await raiseRetention(scopeOf(shop), shop.stateDir)).toMatchObject({ days: 365, setIn: path });
  await raiseRetention(scopeOf(shop), shop.stateDir, 90);
  expect(readFileSync(path, 'utf8')).toBe('{ "model": "opus", "cleanupPeriodDays": 365 }');
});

test('a project’s period wins, and someone who chose one gets no offer', async () => {
  const shop = project();
  const local = join(shop.workspace, '.claude', 'settings.local.json');
  put(local, '{ "cleanupPeriodDays": 7 }');
  expect(await takeRetentionOffer(scopeOf(shop), shop.stateDir)).toBeUndefined();
  expect(await raiseRetention(scopeOf(shop), shop.stateDir)).toMatchObject({ days: 7, setIn: local });
  expect(retentionOf(scopeOf(shop, false)).days).toBe(365);
});

test('a period of 0, which the client rejects, is no choice, and raising replaces it', async () => {
  const shop = project();
  const { path } = settingsOf(shop, '{ "cleanupPeriodDays": 0 }');
  put(join(shop.workspace, '.claude', 'settings.json'), '{ "cleanupPeriodDays": 0 }');
  expect(await takeRetentionOffer(scopeOf(shop), shop.stateDir)).toMatchObject({ days: 30, setIn: null });
  expect(await raiseRetention(scopeOf(shop), shop.stateDir)).toMatchObject({
    days: 365,
    setIn: path,
    problems: [],
  });
});
