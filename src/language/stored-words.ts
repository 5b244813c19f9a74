// Words that are cached, stored or compared stay English, since the editor and the command line share them.
// They are translated here, where they are shown. A text that fits no form is shown as it is.
import { t } from '@vscode/l10n';
import { translatedLanguage } from './locale';

const SPEAKERS = [
  'You',
  'You, refusing {0}',
  'You, editing a plan',
  'You, editing a change',
  'A plan that you approved',
  'Your instructions',
  'Your command',
  'Your shell command',
  'Your shell command’s output',
  'Selection in the editor',
  'Problems in the editor',
  'Attached file',
  'Attached folder',
  'Attached document',
  'Changed file',
  'Hook output',
  'Skill text',
  'Task notice',
  'Scheduled prompt',
  'Summary',
  'Teammate',
  'Agent',
  'Another agent',
  'Subagent',
  'Subagent’s report',
  'Claude, to a subagent',
  "Claude Code's reminder",
  'Message ({0})',
  '{0} result',
];

const ORIGINS = ['attached file', 'an approved plan', 'editor selection', 'pasted text'];

const GAP_REASONS = [
  'could not be read ({0})',
  'could not be read past this line',
  'its side file {0} could not be read',
  'not a regular file',
  'a symbolic link, which is not followed',
  'over the limit of {0} MB for a memory file',
  'over the limit of {0} MB for a transcript line',
  'over the limit of {0} lines for a memory file',
  'nested over the limit of {0} levels for a transcript line',
  'over the limit of {0} MB for a store; not read: the last {1} file by name',
  'over the limit of {0} MB for a store; not read: the last {1} files by name',
  'over the limit of {0} files for a store; not read: the last {1} file by name',
  'over the limit of {0} files for a store; not read: the last {1} files by name',
  'over the limit of 5 million matches between one message and the statements of its session',
  'not UTF-8 text; save it as UTF-8',
  'not valid UTF-8 (Windows-1252, perhaps), so some statements may not be traced; save it as UTF-8',
  'damaged before a whole record',
  'damaged: not a JSON record',
  'holds no record that Memblame understands; it must be UTF-8 JSON Lines',
  'has damaged lines, whose records are lost; the rest was read',
  'holds damaged records that were set aside; remove it to end this notice',
  'its text at the time has expired or was redacted, so it was not compared',
  'also changed by someone else while the dream ran, which may show as its work',
  'only the last {0} of {1} other sessions that wrote to it were read',
  'the session has been deleted',
  'past the limit of {0} MB for a review',
];

const STORE_LABELS = [
  'all projects (instructions)',
  '{0} (instructions)',
  '{0} (subagent)',
  '{0} (subagent, local)',
  '{0} (subagent, all projects)',
];

const ENTRY_TITLES = ['Index', 'Notes in {0}'];

const SUBJECTS = [
  'the section “{0}” of {1}',
  '{0} statement of {1}',
  '{0} statements of {1}',
  '{0} line of {1}',
  '{0} lines of {1}',
];

/** Of two forms that fit one text, the narrower comes first. */
const CHANGES = [
  'Delete the copy at {0}',
  'Delete {0} and {1} more',
  'Delete {0}',
  'Revert {0} and {1} more',
  'Revert {0}',
  'Restore {0}',
  'Keep {0} and delete {1}',
  'Keep {0} statement',
  'Keep {0} statements',
  'Stop keeping {0} statement',
  'Stop keeping {0} statements',
  'Update the index line of {0}',
  'Copy memory from {0}',
  'Tidy memory ({0} fixes)',
  'Close up the blank lines of {0}',
  'Move what matters most above the cut of {0}',
  'Remove the link to {0} and keep the words',
  'Take {0} out of the index',
  'Add {0} to the index',
  'Remove the credential from {0}:{1}',
];

/** No form is made for a longer text, which would only be slow to match. */
const MAX_LENGTH = 1000;

export function shownSpeaker(speaker: string): string {
  return translated(SPEAKERS, speaker);
}

/** What stands for a file, command or address where there is none. */
export function shownOrigin(origin: string): string {
  return translated(ORIGINS, origin);
}

export function shownReason(reason: string): string {
  return translated(GAP_REASONS, reason);
}

export function shownStoreLabel(label: string): string {
  return translated(STORE_LABELS, label);
}

/** Only a title that Memblame made up. The person's own stays as they wrote it. */
export function shownTitle({ kind, file, title }: { kind: string; file: string; title: string }): string {
  return kind === 'index' || title === `Notes in ${file}` ? translated(ENTRY_TITLES, title) : title;
}

/** A part of memory, as a plan or a lock names it. */
export function shownSubject(subject: string): string {
  return translated(SUBJECTS, subject);
}

/** The label of a plan, or the title of a fix. */
export function shownChange(label: string): string {
  return translated(CHANGES, label, shownSubject);
}

function translated(forms: readonly string[], text: string, inner = (value: string) => value): string {
  if (!translatedLanguage() || text.length > MAX_LENGTH) return text;
  for (const form of forms) {
    const pattern = form.replace(/[().]/g, '\\$&').replace(/\{\d\}/g, '(.+)');
    const values = new RegExp(`^${pattern}$`).exec(text)?.slice(1);
    if (values) return t(form, ...values.map(inner));
  }
  return text;
}
