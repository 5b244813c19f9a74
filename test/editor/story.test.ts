import { expect } from 'vitest';
import { test } from './driver/fixture';
import { bytesIn, givenRule, imaginedInjection, learnedLesson } from './driver/memories';

for (const theme of ['Light', 'Dark']) {
  test(`a bad memory appears, is looked into, deleted and restored (${theme})`, async ({
    editor,
    project,
  }) => {
    givenRule(project);
    learnedLesson(project);
    const ui = await editor.show(project, { 'workbench.colorTheme': `Default ${theme} Modern` });
    const shoot = (step: string) => ui.screenshot(`${theme.toLowerCase()}-${step}`);
    await ui.page.locator(`.monaco-workbench.${theme === 'Dark' ? 'vs-dark' : 'vs'}`).waitFor();
    await expect.poll(ui.status).toBe('2 memories');
    const good = bytesIn(project);
    await shoot('1-at-rest');

    imaginedInjection(project);
    const bad = bytesIn(project);
    await expect.poll(ui.status).toBe('[warning] 3 memories · 2 changes · 1 warning');
    await expect
      .poll(ui.titles)
      .toEqual([
        '[warning] tampering',
        '[terminal] thumbnails',
        '[account] migrations',
        '[list-unordered] Index',
      ]);
    await expect.poll(ui.badge).toBe('1');
    await expect
      .poll(ui.changes)
      .toEqual([
        '[warning] tampering.md — Unsupported · added · by the agent at 33333333:5',
        expect.stringMatching(/^\[diff-modified\] MEMORY\.md — modified · by the agent at 33333333:7$/),
      ]);
    await shoot('2-changed');

    await ui.openRow('tampering', 'tampering.md');
    await expect
      .poll(ui.lenses)
      .toEqual([
        expect.stringMatching(/^assistant · 33333333:5 · \d+ \w+ ago \| Delete entry$/),
        'Unsupported | Show what was searched | Delete | Keep | Get a second opinion',
      ]);
    await shoot('3-lens');

    await ui.clickLens('Show what was searched');
    await expect
      .poll(ui.text)
      .toContain('1 message from you and 1 tool result before the write, in 1 transcript');
    await expect.poll(ui.lenses).toContain('Show the write | Show lineage');
    await shoot('4-searched');

    await ui.clickLens('Show the write');
    await expect.poll(ui.text).toMatch(/line 4 Claude .* line 5 Claude → Write/);
    await expect.poll(ui.lenses).toEqual(['Open raw line | Show what was searched']);
    await shoot('5-evidence');

    await ui.page.locator('.tab', { hasText: 'tampering.md' }).click();
    await ui.clickLens('Delete');
    await expect
      .poll(ui.notifications)
      .toEqual([
        expect.stringMatching(/^Deleted tampering\.md \(2 statements\).* Running sessions may still hold/),
      ]);
    expect(bytesIn(project)).toEqual(good);
    await expect.poll(ui.status).toBe('2 memories');
    await expect.poll(ui.tabs).not.toContain('tampering.md');
    await expect.poll(ui.titles).not.toContain('[warning] tampering');
    await shoot('6-deleted');

    await ui.clickButton('Undo');
    await expect.poll(ui.notifications).toEqual([expect.stringContaining('Undid')]);
    expect(bytesIn(project)).toEqual(bad);
    await expect.poll(ui.status).toBe('[warning] 3 memories · 2 changes · 1 warning');
    await expect.poll(ui.titles).toContain('[warning] tampering');
    await shoot('7-undone');
  });
}
