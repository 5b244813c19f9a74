/** What the bundle `demo.js` exports. An adapter supplies it, since the demo is written in its agent's format. */
export interface DemoBundle {
  /** The paths that `layOutDemo` creates, given the real path of the folder. */
  readonly demoIn: (folder: string) => DemoPaths;
  /** Copies the demo from `source` into an existing folder. */
  readonly layOutDemo: (source: string, folder: string) => DemoPaths;
  /** The variables that make every agent look in the demo's folder. */
  readonly demoEnv: (folder: string) => Record<string, string>;
}

export interface DemoPaths {
  /** A direct child of the demo's folder. */
  readonly workspace: string;
  readonly configDir: string;
  readonly stateDir: string;
  readonly store: string;
}
