import { join } from 'node:path';
import { timestamp } from '../../audit/summary';
import { logOf } from '../../audit/changes/changes';
import { SHORT_HASH, writerLabel } from '../../audit/changes/review';
import type { Command } from '../command';
import { diffLines } from '../diff-lines';
import { findFile } from '../file-argument';
import * as show from '../report-lines';
import { indented, paint, paragraphs, plain } from '../text';
import { filesOnRecord, reviewWorkspace, storeFolders } from '../workspace';

export const log: Command = {
  usage: 'log <file>',
  summary: 'show every recorded version of a file, even a deleted file, and who wrote it',
  switches: { patch: 'show what each version changed' },
  async run(options, name) {
    const { state, report } = await reviewWorkspace(options);
    const folders = await storeFolders(options);
    const { store, file } = findFile(name, folders, filesOnRecord(folders, state));
    const history = state.history(store);
    const versions = logOf(history, file);
    const hasPatch = options.switches.has('patch');
    const lines = versions.flatMap((version, at) => {
      const hash = paint('yellow', (version.hash ?? '').slice(0, SHORT_HASH).padEnd(SHORT_HASH));
      const sides = hasPatch && { before: history.textOf(versions[at + 1]), after: history.textOf(version) };
      return [
        `${hash}  ${paint('dim', timestamp(version.time))}  ${version.kind.padEnd(8)}  ${plain(writerLabel(version))}`,
        ...indented(sides ? diffLines(sides) : [], 4),
      ];
    });
    const withText = hasPatch ? versions.map((one) => ({ ...one, text: history.textOf(one) })) : versions;
    return {
      json: { version: 1, store, file, versions: withText, gaps: report.gaps },
      lines: paragraphs([
        [paint('bold', join(store, file)), ...indented(lines)],
        show.transcriptLines(versions.flatMap(({ written }) => written ?? [])),
        show.gapLines(report),
        versions.length > 1 ? [paint('dim', `To bring one back, run: memblame restore ${file} VERSION`)] : [],
      ]),
    };
  },
};
