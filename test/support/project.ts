import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { projectName } from '../../src/agents/claude-code/paths';
import { AuditContext } from '../../src/audit/context';
import { audit } from '../../src/audit/pipeline';
import { traceText } from '../../src/audit/follow/text-trace';
import { changeKept } from '../../src/history/kept';
import { changeState } from '../../src/history/state-folder';
import { DEFAULT_SETTINGS } from '../../src/rules/rule';
import { put, Session } from './session';

/** A workspace with its own home, config folder and state folder under `root`. */
export class Project {
  #clock = Date.now() - 3_600_000;
  readonly home;
  readonly workspace;
  readonly configDir;
  readonly stateDir;
  /** Where its transcripts lie. */
  readonly folder;
  readonly store;

  constructor(
    readonly root,
    name = 'shop',
  ) {
    this.home = join(root, 'home');
    this.workspace = join(root, name);
    this.configDir = join(this.home, '.claude');
    this.stateDir = join(root, 'state');
    this.folder = join(this.configDir, 'projects', projectName(this.workspace));
    this.store = join(this.folder, 'memory');
    mkdirSync(this.workspace, { recursive: true });
    mkdirSync(this.home, { recursive: true });
  }

  /** The flags that point the command line here. */
  get flags() {
    return ['--workspace', this.workspace, '--config-dir', this.configDir, '--state-dir', this.stateDir];
  }

  tick() {
    return new Date((this.#clock += 1000)).toISOString();
  }

  session(id?) {
    return new Session(this, id);
  }

  /** Saves a memory file that no transcript explains. */
  saves(file, text) {
    put(join(this.store, file), text);
    return this;
  }

  read(file) {
    return readFileSync(join(this.store, file), 'utf8');
  }

  /** With no state folder, an audit goes by the transcripts alone. */
  context({ env = {}, stateDir = undefined, build = undefined } = {}) {
    return new AuditContext(stateDir, { home: this.home, env }, build);
  }

  request(fields = {}) {
    return { workspaces: [{ path: this.workspace, trusted: true }], settings: DEFAULT_SETTINGS, ...fields };
  }

  async audit(fields = {}, context = this.context()) {
    return (await audit(this.request(fields), context)).report;
  }

  /** As if the person had chosen to keep these statements. */
  async auditKeeping(ids) {
    const stateDir = mkdtempSync(join(this.root, 'state-'));
    await changeState(stateDir, () => changeKept(stateDir, ids, []));
    return this.audit({}, this.context({ stateDir }));
  }

  trace(text, fields = {}) {
    return traceText(text, this.request(fields), this.context());
  }
}

/** A project in a temporary folder that goes when the running test ends. */
export function project(name?) {
  const root = realpathSync.native(mkdtempSync(join(tmpdir(), 'memblame-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  return new Project(root, name);
}

export function session() {
  return project().session();
}

export function statementsOf(report) {
  return report.stores.flatMap(({ entries }) =>
    entries.flatMap(({ file, statements }) => statements.map((statement) => ({ file, ...statement }))),
  );
}

/** A line for each statement, as in `db.md:1 assistant unsupported-halt`. */
export function summary(report) {
  return statementsOf(report).map(({ file, line, source, findings }) => {
    const rules = findings.filter(({ severity }) => severity === 'warning').map(({ rule }) => rule);
    return [`${file}:${line}`, source, ...rules].join(' ');
  });
}
