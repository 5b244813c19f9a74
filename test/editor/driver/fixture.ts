// `test` here gives each test the shared editor, pointed at a config folder of the test's own.
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { test as base, expect, inject, vi } from 'vitest';
import { writeSettings } from '../../../scripts/editors.mjs';
import { forget } from '../../../src/history/forget';
import { Project } from '../../support/project';
import { put } from '../../support/session';
import { addLanguage } from './language-pack';
import { launch, type Running } from './launch';
import { Workbench } from './workbench';

const SETTINGS = {
  'workbench.colorTheme': 'Default Light Modern',
  'workbench.reduceMotion': 'on',
  'workbench.editor.useModal': 'off',
  'files.autoSave': 'off',
  'editor.cursorBlinking': 'solid',
  'editor.quickSuggestions': { other: 'off' },
  'security.workspace.trust.startupPrompt': 'never',
  'window.menuStyle': 'custom',
  'window.titleBarStyle': 'custom',
  'window.dialogStyle': 'custom',
};

interface WindowOptions {
  /** A folder or `.code-workspace` file; null for an empty window. By default, the projects' workspace. */
  readonly open?: string | null;
  readonly untrusted?: boolean;
  readonly env?: Record<string, string>;
  /** The display language, as in `ko`. */
  readonly language?: string;
  /** Runs while no editor does. */
  readonly meanwhile?: () => void;
}

export class Editor {
  readonly root = realpathSync.native(mkdtempSync(join(tmpdir(), 'memblame-')));
  readonly profile = join(this.root, 'editor');
  readonly #stateDir = join(this.root, 'state');
  #running: Running | undefined;
  #isOrdinary = false;
  #settings = {};
  #folders = 0;
  ui!: Workbench;

  constructor() {
    // The one offer would land in whichever test runs first.
    put(join(this.#stateDir, 'retention-offered.json'), '{}');
  }

  /** Projects share the workspace that is open, and the state folder. */
  newProject(): Project {
    return Object.assign(new Project(this.#newFolder(), '../shop'), { stateDir: this.#stateDir });
  }

  /** Starts the editor anew, on the same profile. */
  async restart({
    open = join(this.root, 'shop'),
    untrusted = false,
    env,
    language,
    meanwhile,
  }: WindowOptions = {}): Promise<Workbench> {
    await this.#running?.close();
    meanwhile?.();
    this.configure({});
    this.#running = await launch(inject('editor')!, {
      profile: this.profile,
      open: open ?? undefined,
      env: { MEMBLAME_STATE_DIR: this.#stateDir, CLAUDE_CONFIG_DIR: join(this.root, 'no-config'), ...env },
      flags: [
        ...(untrusted ? [] : ['--disable-workspace-trust']),
        ...(language ? addLanguage(this.profile, language) : []),
      ],
    });
    this.#isOrdinary = open === join(this.root, 'shop') && !untrusted && !env && !language;
    this.ui = new Workbench(this.#running.page);
    await this.ui.openView();
    return this.ui;
  }

  /** Shows a project's memory as it stands. Whatever is written afterwards is a change. */
  async show(project: Project, settings = {}): Promise<Workbench> {
    const { ui, empty } = await this.showNothing();
    await this.#configureUntil(
      { 'memblame.configDir': project.configDir, ...settings },
      // Files are listed with an ellipsis until they have been read.
      (rows) => rows !== '' && !rows.includes(basename(empty)) && !rows.includes('[ellipsis]'),
    );
    return ui;
  }

  /** Shows an empty config folder in a tidy window. */
  async showNothing(): Promise<{ ui: Workbench; empty: string }> {
    // Nothing of the last test can be taken for this one's.
    const empty = this.#newFolder();
    // Every test's store ends in the same name, so what one test kept would hold in the next.
    for (const name of ['kept.json', 'locks.json']) rmSync(join(this.#stateDir, name), { force: true });
    this.useConfigDir(empty);
    if (!this.#isOrdinary) await this.restart();
    const { ui } = this;
    await ui.tidyUp();
    await ui.openView();
    await this.#configureUntil({}, (rows) => rows.includes(basename(empty)));
    // The last test's last edit may have told its outcome only now.
    await ui.clearNotifications();
    if ((await ui.page.locator('.sidebar .codicon-clear-all').count()) > 0) {
      await ui.command('Memblame: Clear Search and Filter');
    }
    return { ui, empty };
  }

  /** Also puts every other setting back to its default. */
  useConfigDir(configDir: string): void {
    this.#settings = {};
    this.configure({ 'memblame.configDir': configDir });
  }

  /** Adds to the user's settings, until the next `show`. */
  configure(settings: object): void {
    this.#settings = { ...this.#settings, ...settings };
    writeSettings(this.profile, { ...SETTINGS, ...this.#settings });
  }

  /** For settings of application scope, which code-server reads again only when it saves them itself. */
  async configureAndSave(settings: object): Promise<void> {
    const { ui } = this;
    this.configure(settings);
    this.#isOrdinary = false;
    await ui.command('Preferences: Open User Settings (JSON)');
    await expect.poll(ui.text).toContain('memblame.configDir');
    await ui.typeAfter('memblame.configDir', ' ');
    await ui.save();
    await ui.tidyUp();
  }

  async close(): Promise<void> {
    await this.#running?.close();
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Just after its start the editor may miss a write to its settings, so they are written until it shows. */
  async #configureUntil(settings: object, isShown: (rows: string) => boolean): Promise<void> {
    const shown = async (): Promise<void> => expect((await this.ui.tree()).join('\n')).toSatisfy(isShown);
    await vi.waitFor(
      () => {
        this.configure(settings);
        return vi.waitFor(shown, { timeout: 3000 });
      },
      { timeout: 120_000 },
    );
  }

  #newFolder(): string {
    const folder = join(this.root, `case-${++this.#folders}-`);
    mkdirSync(folder);
    return folder;
  }
}

const withEditor = base.extend<{ editor: Editor; project: Project }>({
  editor: [
    // eslint-disable-next-line no-empty-pattern -- vitest reads a fixture's needs from this pattern
    async ({}, use) => {
      const editor = new Editor();
      await use(editor);
      await editor.close();
    },
    { scope: 'worker' },
  ],
  project: async ({ editor, task }, use) => {
    const project = editor.newProject();
    await use(project);
    if (task.result?.state === 'fail')
      await editor.ui?.screenshot(`failed-${task.name.replace(/\W+/g, '-')}`);
    // The next test has the same workspace, and must find neither these files nor their history.
    const left = readdirSync(project.workspace);
    for (const name of left) rmSync(join(project.workspace, name), { recursive: true });
    if (left.length > 0) await forget(project.stateDir);
  },
});

export const test = withEditor.skipIf(!inject('editor'));
