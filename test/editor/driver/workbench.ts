import { mkdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Locator, Page } from 'playwright-core';
import { expect } from 'vitest';
import { ROOT } from '../../../scripts/editors.mjs';

const SCREENSHOTS = join(ROOT, '.cache', 'screenshots');
const PICK_ROW = '.quick-input-list .monaco-list-row:visible';
const FIX_ROW = '.action-widget .monaco-list-row';
const ATTEMPT_MS = 4000;

type View = 'Memory' | 'Changes' | 'Tidy Memory' | 'Take from Rewrite';

interface ShownRow {
  readonly level: number;
  readonly icon: string | undefined;
  readonly blame: string;
  readonly title: string;
  readonly description: string;
}

function written({ level, icon, blame, title, description }: ShownRow): string {
  const rest = [blame !== '?' && blame, description].filter(Boolean).join(' · ');
  return `${'  '.repeat(level - 1)}[${icon}] ${title}${rest && ` — ${rest}`}`;
}

/** The editor writes spaces that do not break, and Memblame adds ones of no width. */
function tidy(text: string): string {
  return text.replaceAll('\u200B', '').replace(/\s+/g, ' ').trim();
}

async function texts(locator: Locator): Promise<string[]> {
  return (await locator.allTextContents()).map(tidy);
}

/** What a person can see and do in the window. Readers answer at once, so use them with `expect.poll`. */
export class Workbench {
  readonly page: Page;

  constructor(page: Page) {
    this.page = page;
    page.setDefaultTimeout(30_000);
  }

  get statusItem(): Locator {
    return this.page.locator('.statusbar-item[id="memblame.memblame.status"]');
  }

  get activityIcon(): Locator {
    return this.page.locator('.activitybar .action-item:has(a[aria-label^="Memblame"])');
  }

  get activeEditor(): Locator {
    return this.page.locator('.editor-group-container.active .editor-instance');
  }

  /** Its text, after `[warning]` if it has that colour. Empty while it is hidden. */
  status = async (): Promise<string> => {
    const found = await this.statusItem.evaluateAll((items) =>
      items.map((it) => (it.classList.contains('warning-kind') ? '[warning] ' : '') + it.textContent),
    );
    return tidy(found.join(''));
  };

  badge = async (): Promise<string> => (await texts(this.activityIcon.locator('.badge:visible'))).join('');
  message = (): Promise<string> => this.#messageIn('Memory');
  progress = async (): Promise<string> =>
    (await texts(this.pane('Memory').locator('.pane-header .description'))).join('');
  changesMessage = (): Promise<string> => this.#messageIn('Changes');
  notifications = (): Promise<string[]> => texts(this.page.locator('.notification-list-item-message'));
  tabs = (): Promise<string[]> => texts(this.page.locator('.tabs-container .tab .label-name'));
  picks = (): Promise<string[]> => texts(this.page.locator(PICK_ROW));
  hover = async (): Promise<string> => (await texts(this.page.locator('.monaco-hover:visible'))).join(' ');
  problems = (): Promise<string[]> =>
    texts(this.page.locator('.markers-panel .marker-message-details-container'));

  /** Opens it if it is not open: the editor closes a hover when a lens or a line's blame is drawn. */
  hoverAtCursor = async (): Promise<string> => {
    if (!(await this.hover())) {
      // The pointer can close a hover that opens under it. It reopens at the same place only after Escape.
      await this.page.mouse.move(0, 0);
      for (const key of ['Escape', 'ControlOrMeta+K', 'ControlOrMeta+I']) await this.page.keyboard.press(key);
    }
    await this.page.locator('.monaco-hover:visible').first().waitFor({ timeout: ATTEMPT_MS });
    return this.hover();
  };

  proposal = (): Promise<string[]> => this.rowsIn('Tidy Memory');
  tree = (): Promise<string[]> => this.rowsIn('Memory');

  /** The rows of the Changes view, without their blame and their ages. */
  changes = async (): Promise<string[]> =>
    (await this.#rows('Changes')).map((row) =>
      written({ ...row, blame: '' }).replace(/ · (just now|\d+ \w+ ago)(?= · |$)/, ''),
    );

  pane(view: string): Locator {
    const has = this.page.locator(`.pane-header[aria-label^="${view} "]`);
    return this.page.locator('.sidebar .pane', { has });
  }

  #messageIn = async (view: View): Promise<string> =>
    (await texts(this.pane(view).locator('.message:visible'))).join('');

  /** One line a row: its indent, `[icon]` and title, then its blame if it has one, and its description. */
  rowsIn = async (view: string): Promise<string[]> => (await this.#rows(view)).map(written);

  /** Each row's text as far as it is on screen, whole characters only, and short of the ellipsis. */
  visibleIn = (view: View): Promise<string[]> =>
    this.pane(view)
      .locator('.customview-tree [role=treeitem]')
      .evaluateAll((rows) =>
        rows
          .sort((a, b) => Number(a.dataset.index) - Number(b.dataset.index))
          .map((row) => {
            const box = row.querySelector('.monaco-icon-label-container');
            const ellipsis =
              box.scrollWidth > box.clientWidth ? parseFloat(getComputedStyle(box).fontSize) : 0;
            const edge = box.getBoundingClientRect().right - ellipsis;
            const texts = document.createTreeWalker(box, NodeFilter.SHOW_TEXT);
            const range = document.createRange();
            let seen = '';
            for (let node = texts.nextNode(); node; node = texts.nextNode(), seen += ' ') {
              for (let at = 0; at < node.textContent.length; at++) {
                range.setStart(node, at);
                range.setEnd(node, at + 1);
                if (range.getBoundingClientRect().right <= edge) seen += node.textContent[at];
              }
            }
            return seen.trim();
          }),
      );

  #rows(view: string): Promise<ShownRow[]> {
    return this.pane(view)
      .locator('.customview-tree [role=treeitem]')
      .evaluateAll((rows) =>
        rows
          .sort((a, b) => Number(a.dataset.index) - Number(b.dataset.index))
          .map((row) => {
            const [name, description] = ['.label-name', '.label-description'].map((it) =>
              (row.querySelector(it)?.textContent ?? '').replaceAll('\u200B', ''),
            );
            const [, blame = '', title] = /^(?:(.*?) │ )?(.*)$/s.exec(name);
            const icon = /codicon-([\w-]+)/.exec(
              row.querySelector('.custom-view-tree-node-item-icon')?.className ?? '',
            );
            return {
              level: Number(row.getAttribute('aria-level')),
              icon: icon?.[1],
              blame,
              title,
              description,
            };
          }),
      );
  }

  /** The rows without their descriptions. */
  titles = async (): Promise<string[]> => (await this.tree()).map((row) => row.replace(/ — .*/, ''));

  /** Those of the active editor, one string a line, from the top down. */
  lenses = async (): Promise<string[]> => {
    const found = await this.activeEditor
      .locator('.codelens-decoration:visible')
      .evaluateAll((lenses) =>
        lenses.sort((a, b) => a.offsetTop - b.offsetTop).map((it) => it.textContent ?? ''),
      );
    return found.map(tidy).filter(Boolean);
  };

  /** What is on screen in the active editor, with wrapped lines joined. */
  text = async (): Promise<string> => {
    const lines = await this.activeEditor
      .locator('.view-line')
      .evaluateAll((found) => found.sort((a, b) => a.offsetTop - b.offsetTop).map((it) => it.textContent));
    return tidy(lines.join(' '));
  };

  /** The words that have a background of their own. */
  marked = async (): Promise<string> => {
    const words = await this.activeEditor.evaluate((editor) => {
      const boxes = [...editor.querySelectorAll('.view-overlays .cdr[class*=TextEditorDecorationType]')]
        .map((it) => it.getBoundingClientRect())
        .filter(({ width }) => width < editor.clientWidth * 0.8);
      return boxes.map(({ left, right, top, height }) => {
        const [from, to] = [left + 1, right - 1].map((x) =>
          document.caretRangeFromPoint(x, top + height / 2),
        );
        if (from && to) from.setEnd(to.endContainer, to.endOffset);
        return from?.toString() ?? '';
      });
    });
    return tidy(words.join(' '));
  };

  lineBlame = async (): Promise<string> => {
    const found = await this.activeEditor
      .locator('.view-line span[class*=TextEditorDecorationType]')
      .evaluateAll((spans) =>
        spans.map((it) => getComputedStyle(it, '::after').content).filter((it) => it.startsWith('"')),
      );
    return tidy(found.join('').slice(1, -1));
  };

  async openView(): Promise<void> {
    await this.activityIcon.waitFor({ timeout: 120_000 });
    const isOpen = async (): Promise<boolean> =>
      (await this.activityIcon.getAttribute('aria-selected')) === 'true';
    if (!(await isOpen())) await this.activityIcon.click();
    await expect.poll(isOpen).toBe(true);
  }

  async reload(): Promise<void> {
    const loaded = this.page.waitForEvent('load');
    await this.command('Developer: Reload Window');
    await loaded;
    await this.activityIcon.waitFor({ timeout: 120_000 });
  }

  row(title: string, view: View = 'Memory'): Locator {
    const name = this.page.locator('.label-name', { hasText: title });
    return this.pane(view).locator('[role=treeitem]', { has: name }).first();
  }

  /** Clicks a row, and waits until its file is the active editor. */
  async openRow(title: string, file: string): Promise<void> {
    await this.row(title).locator('.label-name').click();
    await this.#waitForFile(file);
  }

  async rowAction(title: string, action: string, view: View = 'Memory'): Promise<void> {
    const row = this.row(title, view);
    const button = row.locator(`.action-label[aria-label^="${action}"]`);
    // A redraw may move the row from under the pointer, which hides its buttons.
    const attempt = async (): Promise<boolean> => {
      await row.hover();
      await button.click({ timeout: ATTEMPT_MS });
      // Memblame refuses a click that lands during a redraw, and asks for another.
      await this.page.waitForTimeout(300);
      const isRefused = (await this.notifications()).some((it) => it.endsWith('Click again.'));
      if (isRefused) await this.clearNotifications();
      return !isRefused;
    };
    await expect.poll(attempt).toBe(true);
  }

  /** Chooses from a row's context menu. */
  async rowMenu(title: string, item: string, view: View = 'Memory'): Promise<void> {
    await this.row(title, view).locator('.label-name').click({ button: 'right' });
    // A menu ignores a button that is let go in its first 100 ms.
    await this.page.getByRole('menuitem', { name: item, exact: true }).click({ delay: 300 });
  }

  /** Clicks a row of the Changes view, and waits for its diff. */
  async openChange(file: string): Promise<void> {
    await this.row(file, 'Changes').locator('.label-name').click();
    // A row that settles under the pointer shows its tooltip, which covers the next one.
    await this.page.mouse.move(0, 0);
    await this.#waitForFile(basename(file));
  }

  /** Clicks a button in the active editor's title bar. */
  async editorAction(action: string): Promise<void> {
    await this.page
      .locator(`.editor-group-container.active .editor-actions [aria-label^="${action}"]`)
      .click();
  }

  async typeAfter(line: string, text: string): Promise<void> {
    await this.clickLine(line);
    await this.page.keyboard.press('End');
    await this.page.keyboard.insertText(text);
    await this.page.locator('.tab.dirty').waitFor();
  }

  async save(): Promise<void> {
    await this.page.keyboard.press('ControlOrMeta+S');
    await this.page.locator('.tab.dirty').waitFor({ state: 'detached' });
  }

  /** `title` is the whole title, or a pattern. */
  async clickLens(title: string | RegExp, nth = 0): Promise<void> {
    const hasText = typeof title === 'string' ? new RegExp(`^\\s*${title}\\s*$`) : title;
    await this.activeEditor.locator('.codelens-decoration a:visible', { hasText }).nth(nth).click();
  }

  line(text: string): Locator {
    const hasText = new RegExp(text.replace(/[^\w ]/g, '\\$&').replaceAll(' ', '\\s'));
    return this.activeEditor.locator('.view-line', { hasText }).last();
  }

  /** A lens that appears during the click moves the line away from under it, so the cursor is checked. */
  async clickLine(text: string): Promise<void> {
    const topOf = (locator: Locator): Promise<number> =>
      locator.evaluate((it) => it.getBoundingClientRect().top);
    const attempt = async (): Promise<number> => {
      await this.line(text).click({ position: { x: 20, y: 8 } });
      return Math.abs(
        (await topOf(this.activeEditor.locator('.cursors-layer .cursor').first())) -
          (await topOf(this.line(text))),
      );
    };
    // Far enough apart not to be a double click.
    await expect.poll(attempt, { interval: 700 }).toBeLessThan(8);
  }

  async clickButton(title: string): Promise<void> {
    await this.page
      .locator('.notifications-toasts')
      .getByRole('button', { name: title, exact: true })
      .first()
      .click();
  }

  async copy(text: string): Promise<void> {
    if (this.page.url().startsWith('http'))
      await this.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    // A webview that was closed takes the focus with it, and the clipboard needs it.
    await this.page.evaluate(() => window.focus());
    await this.page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  }

  async pick(text: string): Promise<void> {
    await this.page.locator(PICK_ROW, { hasText: text }).first().click();
  }

  /** Opens the quick fixes of a line, and waits for the one with this title. */
  async openFixes(line: string, title: string): Promise<void> {
    // The editor drops the request if the file is reloaded or its warnings are redrawn meanwhile.
    const attempt = async (): Promise<boolean> => {
      await this.page.keyboard.press('Escape');
      await this.clickLine(line);
      await this.page.keyboard.press('ControlOrMeta+.');
      await this.page.locator(FIX_ROW, { hasText: title }).waitFor({ timeout: ATTEMPT_MS });
      return true;
    };
    await expect.poll(attempt).toBe(true);
  }

  async chooseFix(title: string): Promise<void> {
    const row = this.page.locator(FIX_ROW, { hasText: title });
    await row.waitFor();
    // The menu lies under a cover until the pointer moves.
    await row.hover({ force: true });
    await row.click({ force: true });
  }

  /** The dialog may list an earlier folder late, so a subfolder is made by which to tell that it has this one. */
  async chooseFolder(title: string, folder: string): Promise<void> {
    mkdirSync(join(folder, 'landmark'), { recursive: true });
    await this.page.getByText(title).waitFor();
    const box = this.page.locator('.quick-input-box input');
    await expect.poll(() => box.inputValue()).toMatch(/\/$/);
    const isThere = async (): Promise<boolean> => {
      if ((await box.inputValue()) !== `${folder}/`) await box.fill(`${folder}/`);
      else if ((await this.picks()).join().includes('landmark')) return true;
      // A fill that came during a listing is shown but not followed.
      else await box.fill(folder).then(() => box.fill(`${folder}/`));
      return false;
    };
    await expect.poll(isThere, { interval: 500 }).toBe(true);
    await box.press('Enter');
  }

  /** Runs a command from the palette, by its whole title. */
  async command(title: string): Promise<void> {
    const has = this.page.getByText(title, { exact: true });
    await this.#goTo(`>${title}`, this.page.locator(PICK_ROW, { has }));
  }

  async openFile(path: string): Promise<void> {
    await this.#goTo(path, this.page.locator(PICK_ROW, { hasText: dirname(path) }));
    await this.#waitForFile(basename(path));
  }

  /** The box closes if something that is still opening takes the focus, and is then opened again. */
  async #goTo(text: string, row: Locator): Promise<void> {
    const attempt = async (): Promise<boolean> => {
      // An open box keeps the list that it began with, which lacks what was registered since.
      if (await this.page.locator('.quick-input-widget').isVisible())
        await this.page.keyboard.press('Escape');
      await this.page.keyboard.press('F1');
      await this.page.locator('.quick-input-box input:focus').fill(text, { timeout: ATTEMPT_MS });
      await row.first().waitFor({ timeout: ATTEMPT_MS });
      return true;
    };
    await expect.poll(attempt).toBe(true);
    await row.first().click();
  }

  async #waitForFile(name: string): Promise<void> {
    await this.activeEditor
      .locator(`.monaco-editor:is([data-uri$="/${name}"], [data-uri*="/${name}?"]) .view-line:visible`)
      .first()
      .waitFor();
  }

  /** Closes every editor, quick pick and notification, and drops unsaved edits. */
  async tidyUp(): Promise<void> {
    await this.page.keyboard.press('Escape');
    const tabs = this.page.locator('.tabs-container .tab');
    const dirty = this.page.locator('.tabs-container .tab.dirty');
    for (let count = await dirty.count(); count > 0; count--) {
      await dirty.first().click();
      await this.command('View: Revert and Close Editor');
      await expect.poll(() => dirty.count()).toBe(count - 1);
    }
    if ((await tabs.count()) > 0) await this.command('View: Close All Editors');
    await expect.poll(() => tabs.count()).toBe(0);
    if (await this.page.locator('.part.panel').isVisible())
      await this.command('View: Toggle Panel Visibility');
    await this.clearNotifications();
  }

  /** The editor shows only three notifications in 800 ms. A person is slower than that, but a test is not. */
  async pauseForNotifications(): Promise<void> {
    await this.page.waitForTimeout(1000);
  }

  /** One may arrive at any moment, so each look that finds one clears again. */
  async clearNotifications(): Promise<void> {
    const attempt = async (): Promise<string[]> => {
      const shown = await this.notifications();
      if (shown.length > 0) await this.command('Notifications: Clear All Notifications');
      return shown;
    };
    await expect.poll(attempt).toEqual([]);
  }

  /** For a person to look at, in `.cache/screenshots`. Nothing is compared. */
  async screenshot(name: string): Promise<void> {
    mkdirSync(SCREENSHOTS, { recursive: true });
    await this.page.screenshot({ path: join(SCREENSHOTS, `${name}.png`), animations: 'disabled' });
  }
}
