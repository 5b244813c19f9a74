// The rows that are not memory: files not yet read, notices, gaps, and what to try when nothing was found.
import { homedir } from 'node:os';
import { basename, sep } from 'node:path';
import * as vscode from 'vscode';
import type { Gap } from '../../audit/report';
import { translate } from '../../language/translatable';
import { openCommand } from '../open-line';
import { label } from '../plain-text';
import type { ListedFile } from '../worker/listing';
import type { Row } from './row';

/** The rows to show before any file has been read. */
export function listingRows(listing: readonly ListedFile[]): Row[] {
  const hasSeveral = listing.some(({ store }) => store !== listing[0]?.store);
  const accessibleName = vscode.l10n.t('not traced yet');
  return listing.map(({ path, file, store }) => ({
    key: path,
    title: file,
    description: hasSeveral ? store : '',
    icon: { icon: 'ellipsis' },
    accessibleName,
    command: openCommand(path, 1),
  }));
}

/** A notice is too long for a row, so a click shows it whole in the log. */
export function noticeRows(notices: readonly string[]): Row[] {
  return notices.map((notice) => ({
    ...commandRow('memblame.showLog', 'info', vscode.l10n.t('Memory folder setting')),
    description: notice,
    tooltip: () => label(notice, 2000),
  }));
}

export function gapRows(gaps: readonly Gap[]): Row[] {
  if (gaps.length === 0) return [];
  const children = (): Row[] =>
    gaps.map(({ path, line, reason }) => {
      const at = line === undefined ? '' : `:${line}`;
      return {
        key: path + at,
        title: basename(path) + at,
        description: translate(reason),
        icon: { icon: 'circle-slash' },
        tooltip: () => label(`${path}${at}: ${translate(reason)}`, 1000),
      };
    });
  const description =
    gaps.length === 1
      ? vscode.l10n.t('1 place that could not be searched')
      : vscode.l10n.t('{0} places that could not be searched', gaps.length);
  return [
    { key: 'gaps', title: vscode.l10n.t('Not read'), description, icon: { icon: 'circle-slash' }, children },
  ];
}

/** The rows for a view with no memory: the folders that were checked, and what to try next. */
export function emptyRows(looked: readonly string[]): Row[] {
  const home = homedir() + sep;
  const folders = looked.map((path) => ({
    key: path,
    title: basename(path),
    description: path.startsWith(home) ? `~${sep}${path.slice(home.length)}` : path,
    icon: { icon: 'file-directory' },
    tooltip: () => label(path, 1000),
  }));
  const setting = {
    title: vscode.l10n.t('Open Settings'),
    command: 'workbench.action.openSettings',
    arguments: ['memblame.configDir'],
  };
  return [
    {
      key: 'looked',
      title: vscode.l10n.t('Looked in'),
      icon: { icon: 'search' },
      children: () => folders,
      expanded: true,
    },
    {
      key: 'setting',
      title: vscode.l10n.t('Set the config folder…'),
      icon: { icon: 'gear' },
      command: setting,
    },
    commandRow('memblame.otherProjects', 'folder-library', vscode.l10n.t('Look in other projects…')),
    commandRow('memblame.showLog', 'output', vscode.l10n.t('Show details in the log')),
    commandRow('memblame.tryDemo', 'play', vscode.l10n.t('Try the demo')),
  ];
}

/** The rows for a store whose entries have all been deleted. */
export function emptiedRows(): Row[] {
  return [commandRow('memblame.browseHistory', 'history', vscode.l10n.t('Bring back a deleted note…'))];
}

function commandRow(command: string, icon: string, title: string): Row {
  return { key: command, title, icon: { icon }, command: { title, command } };
}
