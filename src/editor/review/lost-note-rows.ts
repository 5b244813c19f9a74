import * as vscode from 'vscode';
import type { LostNote } from '../../audit/changes/review';
import { lostNoteLabel } from '../../audit/changes/wording';
import { markdown } from '../plain-text';
import type { Row } from '../tree/row';
import { KIND_ICONS } from './wording';

/** The notes that were gone before Memblame saw them. They need no review, so their groups start closed. */
export function lostNoteRows(notes: readonly LostNote[]): Row[] {
  const [vanished, deleted] = [notes.filter((note) => !note.deleted), notes.filter((note) => note.deleted)];
  const group = (key: string, title: string, own: readonly LostNote[], tooltip: string): Row => ({
    key,
    title,
    description: String(own.length),
    icon: { icon: 'archive' },
    tooltip: () => tooltip,
    children: () => own.map(noteRow),
    dismissible: own,
    abilities: ['dismissible'],
  });
  const whole = vanished.filter(({ hash }) => hash);
  return [
    {
      ...group(
        'lost',
        vscode.l10n.t('Vanished notes'),
        vanished,
        vscode.l10n.t('Only the transcripts still hold these notes, and no deletion is on record.'),
      ),
      lost: whole,
      abilities: [whole.length > 0 && ('restorable' as const), 'dismissible' as const],
    },
    group(
      'deleted',
      vscode.l10n.t('Deleted by the agent'),
      deleted,
      vscode.l10n.t('The agent deleted these notes before Memblame saw them.'),
    ),
  ].filter(({ description }) => description !== '0');
}

function noteRow(note: LostNote): Row {
  const { store, file, summary, hash } = note;
  const paragraphs = [
    `**${markdown(file)}** ${markdown(lostNoteLabel(note))}`,
    `> ${markdown(summary)}`,
    markdown(store),
  ];
  return {
    key: `${store}/${file}`,
    title: file,
    description: lostNoteLabel(note),
    icon: KIND_ICONS.deleted,
    tooltip: () => new vscode.MarkdownString(paragraphs.join('\n\n')),
    command: {
      title: vscode.l10n.t('Show the Last Version'),
      command: 'memblame.showLostNote',
      arguments: [{ file: { store, file }, hash: hash ?? undefined }],
    },
    file: { store, file },
    lost: hash ? [note] : [],
    dismissible: [note],
    abilities: ['recorded', 'dismissible', hash !== null && 'restorable'],
  };
}
