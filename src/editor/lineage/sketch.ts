// Collects marks in any order, and sorts them into the sessions and lanes of a picture.
import * as vscode from 'vscode';
import { timeOf, type LaterSession } from '../../audit/follow/encounters';
import type { Place } from '../../audit/report';
import { placeLabel } from '../../audit/summary';
import { joined } from '../appearance';
import { Dates } from './dates';
import {
  LANES,
  type SessionGroup,
  type PictureHeading,
  type LaneId,
  type Link,
  type Mark,
  type Picture,
  type SessionColumn,
  type Thread,
} from './picture';

/** Fewer sessions than this are quicker to scroll past than to unfold. */
const MIN_FOLDED = 5;

/** Gives the id of each transcript's session. Only the adapters know that, and they run in the worker. */
export type SessionsOf = (transcripts: string[]) => Promise<string[]>;

export type ClickAction = () => unknown;

/** A picture, and what each of its ids does. */
export interface Drawing {
  readonly picture: Picture;
  readonly actions: ReadonlyMap<number, ClickAction>;
}

export type MarkDraft = Pick<Mark, 'lane' | 'label'> &
  Partial<Omit<Mark, 'id'>> & {
    readonly place: Place | null;
    readonly open: ClickAction;
  };

interface Column {
  name: string;
  readonly later: LaterSession | undefined;
  readonly marks: { readonly mark: Mark; readonly time: number }[];
}

interface FinishOptions extends PictureHeading {
  /** The lanes that show their number of marks. They appear even when empty. */
  readonly counted: readonly LaneId[];
  readonly isLandmark: (mark: Mark) => boolean;
  readonly statements: readonly Mark[];
  /** A `story` is listed from its start, with the uneventful runs folded. A `log` has the newest on top. */
  readonly order: 'story' | 'log';
}

/** No id is used twice, so a click on a picture that is being replaced does nothing. */
let lastId = 0;

export class Sketch {
  readonly #dates = new Dates();
  readonly #actions = new Map<number, ClickAction>();
  readonly #marks: { mark: Mark; readonly place: Place | null }[] = [];
  readonly #threads: Thread[] = [];
  readonly #laterByTranscript = new Map<string, LaterSession>();

  /** What a session's subagents did is drawn in that session. */
  constructor(
    private readonly sessionsOf: SessionsOf,
    later: readonly LaterSession[] = [],
  ) {
    for (const session of later) {
      const { begun, loaded, read, repeated, refused, saved } = session;
      for (const place of [begun, loaded, read, repeated, refused, saved]) {
        if (place) this.#laterByTranscript.set(place.transcript, session);
      }
    }
  }

  link(label: string, action: ClickAction): Link {
    this.#actions.set(++lastId, action);
    return { id: lastId, label };
  }

  /** Makes a mark that appears in the list but not in the chart. */
  row({ place, open, label, details, ...rest }: MarkDraft): Mark {
    return {
      quotes: [],
      notes: [],
      warnings: [],
      caption: '',
      isUnsure: false,
      links: [],
      ...rest,
      ...this.link(label, open),
      details: joined(details, place && placeLabel(place), this.#dates.moment(timeOf(place))),
    };
  }

  mark(draft: MarkDraft): number {
    const mark = this.row(draft);
    this.#marks.push({ mark, place: draft.place });
    return mark.id;
  }

  /** Gives a new label to the mark that a place has in a lane. Undefined if it has none. */
  relabel(lane: LaneId, { transcript, line }: Place, label: string): number | undefined {
    const found = this.#marks.find(
      ({ mark, place }) => mark.lane === lane && place?.transcript === transcript && place.line === line,
    );
    if (found) found.mark = { ...found.mark, label };
    return found?.mark.id;
  }

  thread(kind: Thread['kind'], marks: readonly number[]): void {
    this.#threads.push({ kind, marks });
  }

  async finish({ counted, isLandmark, order, ...heading }: FinishOptions): Promise<Drawing> {
    const sessions = this.#sessions(await this.#columns(), isLandmark);
    const marks = sessions.flatMap((session) => session.marks);
    const names = laneNames();
    const lanes = LANES.flatMap((id) => {
      const { length } = marks.filter(({ lane }) => lane === id);
      const count = counted.includes(id) ? length.toLocaleString(vscode.env.language) : '';
      // Lines to later sessions start in the memory lane, so it is shown even if no write is on record.
      return count || length > 0 || (id === 'memory' && order === 'story')
        ? { id, name: names[id], count }
        : [];
    });
    const picture: Picture = {
      ...heading,
      lanes,
      sessions,
      threads: this.#threads,
      sessionGroups:
        order === 'story'
          ? sessionGroupsOf(sessions)
          : [{ folded: null, sessions: [...sessions.keys()].reverse() }],
      words: {
        chart: vscode.l10n.t('Sessions along a time axis'),
        axis: vscode.l10n.t('Sessions run from left to right, and time is not to scale.'),
        keys: vscode.l10n.t('Click a mark to open its evidence, or use the arrow keys and Enter.'),
        loop: vscode.l10n.t('Loop'),
        sessions: order === 'story' ? vscode.l10n.t('Step by step') : vscode.l10n.t('Latest sessions first'),
        statements: vscode.l10n.t('In memory today'),
      },
    };
    return { picture, actions: this.#actions };
  }

  async #columns(): Promise<Column[]> {
    const transcripts = [...new Set(this.#marks.flatMap(({ place }) => place?.transcript ?? []))];
    const ids = await this.sessionsOf(transcripts);
    const sessions = new Map(transcripts.map((transcript, at) => [transcript, ids[at]]));
    const columns = new Map<LaterSession | string | undefined, Column>();
    for (const { mark, place } of this.#marks) {
      const time = timeOf(place);
      const met = place ? this.#laterByTranscript.get(place.transcript) : undefined;
      // A session that was resumed after the write may also have come before it.
      const later = met && time >= timeOf(met.begun) ? met : undefined;
      const session = sessions.get(place?.transcript ?? '');
      const name = place
        ? vscode.l10n.t('Session {0}', (later?.begun ?? place).session)
        : vscode.l10n.t('Before the transcripts');
      const column = columns.get(later ?? session) ?? { name, later, marks: [] };
      // A subagent's mark may have come first.
      if (session === place?.transcript) column.name = name;
      column.marks.push({ mark, time });
      columns.set(later ?? session, column);
    }
    return [...columns.values()];
  }

  #sessions(unsorted: readonly Column[], isLandmark: FinishOptions['isLandmark']): SessionColumn[] {
    const columns = unsorted
      .map((column) => {
        const marks = column.marks.toSorted((a, b) => a.time - b.time);
        return { ...column, marks: marks.map(({ mark }) => mark), start: marks[0]?.time ?? 0 };
      })
      .sort((a, b) => a.start - b.start);
    return columns.map(({ name, later, marks, start }, at) => {
      const [before = 0, after = 0] = [columns[at - 1]?.start, columns[at + 1]?.start];
      return {
        name,
        date: this.#dates.day(start),
        time: this.#dates.clock(start, [before, after]),
        gap: this.#dates.gap(before, start),
        isLandmark: marks.some(isLandmark),
        isLoop: later?.loop ?? false,
        marks,
      };
    });
  }
}

function sessionGroupsOf(sessions: readonly SessionColumn[]): SessionGroup[] {
  const runs: { isLandmark: boolean; sessions: number[] }[] = [];
  for (const [at, { isLandmark }] of sessions.entries()) {
    const run = runs.at(-1);
    if (run?.isLandmark === isLandmark) run.sessions.push(at);
    else runs.push({ isLandmark, sessions: [at] });
  }
  return runs.map(({ isLandmark, sessions: run }) => ({
    sessions: run,
    folded:
      isLandmark || run.length < MIN_FOLDED
        ? null
        : vscode.l10n.t('{0} sessions that did not save it again', run.length),
  }));
}

function laneNames(): Record<LaneId, string> {
  return {
    user: vscode.l10n.t('You'),
    tool_result: vscode.l10n.t('Tool results'),
    assistant: vscode.l10n.t('The model'),
    unknown: vscode.l10n.t('Unknown'),
    earlier: vscode.l10n.t('Earlier notes'),
    grown: vscode.l10n.t('Grew from it'),
    memory: vscode.l10n.t('Memory'),
    loaded: vscode.l10n.t('Loaded'),
    read: vscode.l10n.t('Read'),
    repeated: vscode.l10n.t('Repeated'),
  };
}
