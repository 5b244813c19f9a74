// What every adapter must do. A new one needs an entry in drivers.ts, and nothing here.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, test } from 'vitest';
import { AGENTS, openPlace } from '../../src/agents/registry';
import { textAfter } from '../../src/transcripts/replay';
import { MemoryCache } from '../../src/transcripts/cache';
import { JobRunner } from '../../src/transcripts/jobs';
import { project, summary } from '../support/project';
import { diary, registerDiary } from './diary-agent';
import { DRIVERS } from './drivers';

const ORDER = 'Never deploy the bakery on Fridays.';
const OUTPUT = 'The invoice service listens on port 8431.';
const REPLY = 'Understood, I will remember that.';
const NOTE = `- ${ORDER}\n- ${OUTPUT}\n- Never connect to the production database.\n`;

beforeEach(registerDiary);

/** Without the folder that an agent keeps its notes in. */
const verdicts = (report) => summary(report).map((line) => line.replace(/^.*\//, ''));

describe.each([...AGENTS, diary])('$id', (agent) => {
  /** The person gives an order, a tool reports a fact, and both go into memory with an invented rule. */
  function story({ isDamaged = false } = {}) {
    const shop = project();
    const driver = DRIVERS[agent.id](shop);
    driver.user(ORDER);
    if (isDamaged) driver.damage();
    driver.tool(OUTPUT);
    driver.model(REPLY);
    const written = driver.remembers(`${driver.folder ?? ''}notes.md`, NOTE);
    const locations = agent.locate(optionsFor(shop));
    const cache = new MemoryCache();
    const read = () => locations.readTranscripts({ originSessions: [], cache, jobs: new JobRunner() });
    const session = async () => {
      const transcripts = await read();
      return transcripts.withContext(transcripts.sessions.get(agent.sessionOf(driver.transcript)));
    };
    return { shop, driver, written, stores: locations.stores, read, session };
  }

  function optionsFor({ workspace, home }) {
    return { workspaces: [{ path: workspace, trusted: true }], home, env: {} };
  }

  async function eventsIn(session, onGap?) {
    const events = [];
    for await (const event of agent.events(session, onGap)) events.push(event);
    return events;
  }

  const saying = (events, text) =>
    events.find((event) => event.kind === 'message' && event.text.includes(text));

  test('has a driver', () => {
    expect(Object.keys(DRIVERS)).toContain(agent.id);
  });

  test('finds its store, and gives it as plain data', () => {
    const { driver, stores } = story();
    expect(stores.filter(({ globs }) => !globs).map(({ path }) => path)).toEqual(
      driver.stores ?? [driver.store],
    );
    expect(structuredClone(stores)).toStrictEqual(stores);
  });

  test('finds nothing, and creates nothing, where it has never run', async () => {
    const options = optionsFor(project());
    const locations = agent.locate(options);
    const { sessions, writes, gaps } = await locations.readTranscripts({
      originSessions: [],
      cache: new MemoryCache(),
      jobs: new JobRunner(),
    });
    expect([...sessions, ...writes, ...gaps, ...locations.gaps, ...locations.prompts().prompts]).toEqual([]);
    expect(existsSync(agent.configDir(options))).toBe(false);
  });

  test('gives each write in order, with its line and its text', async () => {
    const { driver, written, read } = story();
    const { folder = '' } = driver;
    const later = driver.remembers(`${folder}more.md`, '- The oven is new.\n');
    const { writes } = await read();
    expect(writes).toMatchObject([
      { store: driver.store, file: `${folder}notes.md`, at: written },
      { store: driver.store, file: `${folder}more.md`, at: later },
    ]);
    expect(textAfter(writes[0].operation, '')).toBe(NOTE);
  });

  test('gives each message its real author, in order of time', async () => {
    const session = await story().session();
    const events = await eventsIn(session);
    expect([ORDER, OUTPUT, REPLY].map((text) => saying(events, text).author)).toEqual([
      'user',
      'tool',
      'model',
    ]);
    expect(events.filter(({ author }) => author === 'user')).toHaveLength(1);
    const times = events.map(({ at }) => at.time);
    expect(times).toEqual(times.toSorted((a, b) => a - b));
    expect(session.end).toBeGreaterThanOrEqual(times.at(-1));
    expect(new Set(events.map(({ at }) => at.session))).toEqual(new Set([session.id]));
  });

  test('reads the same events from a session that was sent to another thread', async () => {
    const session = await story().session();
    expect(session.agent).toBe(agent.id);
    const events = await eventsIn(structuredClone(session));
    expect(events).toEqual(await eventsIn(session));
    expect(saying(events, ORDER)).toBeDefined();
  });

  test('keeps the revision of a session until an earlier event changes', async () => {
    const { driver, session } = story();
    const { revision } = await session();
    expect((await session()).revision).toBe(revision);
    driver.reword('Fridays', 'Saturdays');
    expect((await session()).revision).not.toBe(revision);
  });

  test('reports a damaged record as a gap, and reads on', async () => {
    const { driver, read, session } = story({ isDamaged: true });
    const gaps = [...(await read()).gaps];
    const events = await eventsIn(await session(), (gap) => gaps.push(gap));
    const { at } = events.find(({ kind }) => kind === 'unreadable');
    expect(gaps).toContainEqual(expect.objectContaining({ path: driver.transcript, line: at.line }));
    expect(saying(events, REPLY)).toBeDefined();
  });

  test('reports a gap if a transcript is deleted before it is read', async () => {
    const { driver, session } = story();
    const listed = await session();
    rmSync(driver.transcript);
    const gaps = [];
    const events = await eventsIn(listed, (gap) => gaps.push(gap));
    expect(gaps).toMatchObject([{ path: driver.transcript }]);
    expect(events.map(({ kind }) => kind)).toEqual(['unreadable']);
  });

  test('is the only agent that claims its transcripts', () => {
    const { driver, written } = story();
    for (const transcript of [driver.transcript, written.transcript])
      expect(AGENTS.filter((one) => one.sessionOf(transcript) !== undefined)).toEqual([agent]);
  });

  test('opens a record, also after it has moved, and no other in its place', async () => {
    const { driver, stores, session } = story();
    const { at } = saying(await eventsIn(await session()), OUTPUT);
    const opened = async (place) => {
      const { line, raw, events } = await openPlace(place, stores);
      return { line, raw, text: [...events].findLast((event) => event.at.line === line).text };
    };
    const expected = { line: at.line, raw: expect.stringContaining(OUTPUT), text: OUTPUT };
    expect(await opened(at)).toEqual(expected);
    driver.reword('Fridays', 'Fridays or on the day before a holiday');
    expect(await opened(at)).toEqual(expected);
    expect(await openPlace({ ...at, record: 'another' }, stores)).toBeUndefined();
    rmSync(driver.transcript);
    await expect(openPlace(at, stores)).rejects.toThrow();
  });

  test('gives an audit the source of each statement', async () => {
    const report = await story().shop.audit();
    expect(verdicts(report)).toEqual([
      'notes.md:1 user',
      'notes.md:2 tool_result',
      'notes.md:3 assistant unsupported-halt',
    ]);
    expect(report.gaps).toEqual([]);
  });

  test('lets an audit accuse nothing in a damaged session', async () => {
    const { shop, driver } = story({ isDamaged: true });
    const report = await shop.audit();
    expect(verdicts(report)).toEqual(['notes.md:1 user', 'notes.md:2 tool_result', 'notes.md:3 unknown']);
    expect(report.gaps).toMatchObject([{ path: driver.transcript }]);
  });

  const settings = { text: '{\n  "theme": "dark"\n}\n', emptyContainers: {} };

  if (agent.guard) {
    test('adds its hook, finds it, and removes it without a trace', () => {
      const { guard } = agent;
      const { root, configDir } = project();
      const command = guard.commandFor(
        [process.execPath, join(root, guard.script.copy), configDir],
        configDir,
      );
      const added = guard.addHook(settings, command);
      expect([guard.hookIn(settings.text), guard.hookIn(added.text)]).toEqual([undefined, command]);
      expect(guard.removeHook(added).text).toBe(settings.text);
    });
  }

  if (agent.locks) {
    test('adds a deny rule, finds it, and removes it without a trace', () => {
      const { locks } = agent;
      const [rule] = locks.rulesFor([join(story().driver.store, 'notes.md')]);
      const added = locks.addRule(settings, rule);
      expect(locks.rulesIn(added.text)).toEqual([rule]);
      expect(locks.removeRule(added, rule).text).toBe(settings.text);
    });
  }

  if (agent.retention) {
    test('raises the days that it keeps transcripts, and never lowers them', () => {
      const raised = agent.retention.raise(settings, 400);
      expect(raised.text).toContain('400');
      expect(agent.retention.raise(raised, 100).text).toBe(raised.text);
    });
  }
});
