import { join } from 'node:path';
import { logOf, type Sides } from '../../audit/changes/file-versions';
import { isInTranscript, type LoggedVersion } from '../../audit/changes/review';
import { SHORT_HASH, versionLabel } from '../../audit/changes/wording';
import { timestamp } from '../../audit/summary';
import type { Command } from '../command';
import { diffLines } from '../diff-lines';
import { findFile } from '../file-argument';
import * as show from '../report-lines';
import { indented, paint, paragraphs, plain } from '../text';
import { filesOnRecord, reviewWorkspace, storeFolders } from '../workspace';

export const log: Command = {
  usage: 'log <file>',
  summary: 'show every version of a file in the history and the transcripts, even of a deleted file',
  switches: { patch: 'show what each version changed' },
  async run(options, name) {
    const { state, report, recover } = await reviewWorkspace(options);
    const [folders, recovery] = [await storeFolders(options), await recover()];
    const { store, file } = findFile(name, folders, filesOnRecord(folders, recovery));
    const history = state.history(store);
    const versions = logOf(history, file);
    const recovered = recovery.historyOf(store).versionsOf(file).reverse();
    const all = recovery.logOf(store, file);
    const hasPatch = options.switches.has('patch');
    const sidesOf = (version: LoggedVersion): Sides =>
      recovered.find((one) => one.version.id === version.id)?.sides ?? {
        before: history.textOf(versions[versions.findIndex(({ id }) => id === version.id) + 1]),
        after: history.textOf(version),
      };
    const lines = all.flatMap((version) => {
      const hash = paint('yellow', (version.hash ?? '').slice(0, SHORT_HASH).padEnd(SHORT_HASH));
      return [
        `${hash}  ${paint('dim', timestamp(version.time))}  ${version.kind.padEnd(8)}  ${plain(versionLabel(version))}`,
        ...indented(hasPatch ? diffLines(sidesOf(version)) : [], 4),
      ];
    });
    const withText = hasPatch ? versions.map((one) => ({ ...one, text: history.textOf(one) })) : versions;
    const transcriptVersions = recovered.map(({ version, state: { text, part } }) =>
      hasPatch ? { ...version, text: part ? null : text, part } : version,
    );
    const now = history.latest(file)?.hash;
    return {
      json: { version: 1, store, file, versions: withText, transcriptVersions, gaps: report.gaps },
      lines: paragraphs([
        [paint('bold', join(store, file)), ...indented(lines)],
        show.transcriptLines(all.flatMap((one) => (isInTranscript(one) ? one.record : (one.written ?? [])))),
        show.gapLines(report),
        all.some(({ hash }) => hash && hash !== now)
          ? [paint('dim', `To bring one back, run: memblame restore ${file} VERSION`)]
          : [],
      ]),
    };
  },
};
