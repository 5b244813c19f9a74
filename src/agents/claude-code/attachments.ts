import { msg, type Translatable } from '../../language/translatable';
import { list, object, string, textOf, type Json } from '../../transcripts/json';
import { mentionsDependency, withoutCwd } from '../../transcripts/recorded-path';
import type { StoreLocation } from '../agent';
import { YOU, type MessageContent } from '../senders';
import { withoutLineNumbers } from './file-operations';
import { isInstructionFile, mentionsMemory } from './paths';
import { messagesByOrigin, NOTICE, REMINDER, taggedMessages } from './prompts';

/** These attachments only describe the client's setup. They are long, and are never shown as a reminder. */
const SETUP_TYPES = /^(?:prompt_snapshot|skill_listing|agent_listing_delta|deferred_tools_\w+|model|date)$/;

/** Older clients record these attachments without their words. They ask for secrecy, so models take them for attacks. */
const UNRECORDED_NOTICES = new Map<unknown, string>([
  [
    'edited_text_file',
    "This file was modified, either by the user or by a linter. This change was intentional, so make sure to take it into account as you proceed (ie. don't revert it unless the user asks you to). Don't tell the user this, since they are already aware.",
  ],
  [
    'date_change',
    'The date has changed. DO NOT mention this to the user explicitly because they are already aware.',
  ],
]);

/** Splits an `attachment` record into messages, each with its real author. */
export function attachmentMessages(record: Json, stores: readonly StoreLocation[]): MessageContent[] {
  const attachment = object(record.attachment);
  const { content } = attachment;
  const file = (path: unknown, text: unknown, speaker: Translatable): MessageContent => {
    const about = string(path) ?? '';
    const inWorkspace = withoutCwd(about, string(record.cwd) ?? '');
    const message = { speaker, about, text: textOf(text) };
    if (mentionsMemory(about, stores)) return { ...message, author: 'memory' };
    if (isInstructionFile(inWorkspace)) return { ...message, author: 'instructions' };
    return { ...message, author: 'tool', tool: 'attached file', outside: mentionsDependency(inWorkspace) };
  };
  const hook = (text: unknown, failed = false): MessageContent[] =>
    attachment.isOwnText === true
      ? [{ ...REMINDER, text: textOf(text) }]
      : [
          {
            author: 'tool',
            speaker: msg('Hook output'),
            tool: 'hook',
            about: string(attachment.hookName),
            failed,
            text: textOf(text),
          },
        ];

  switch (attachment.type) {
    case 'queued_command': {
      const mode = attachment.commandMode ?? 'prompt';
      const origin = mode === 'task-notification' ? { kind: mode } : object(attachment.origin);
      const isTyped = mode === 'prompt' && record.isSidechain !== true && attachment.isMeta !== true;
      const text = textOf(attachment.prompt);
      return (
        messagesByOrigin(origin, text) ??
        taggedMessages(text, isTyped && origin.kind !== 'coordinator' ? YOU : NOTICE)
      );
    }
    case 'instructions':
      return list(attachment.files).map((item) => loadedMessage(object(item)));
    case 'relevant_memories':
      return list(attachment.memories).map((item) => loadedMessage({ ...object(item), type: 'AutoMem' }));
    case 'nested_memory':
      return [{ ...file(attachment.path, object(content).content, msg('Your instructions')) }];
    case 'file':
      return [file(attachment.filename, object(object(content).file).content, msg('Attached file'))];
    case 'directory':
      return [file(attachment.path, content, msg('Attached folder'))];
    case 'selected_lines_in_ide':
      return [file(attachment.filename, content, msg('Selection in the editor'))];
    case 'edited_text_file':
      return [
        file(attachment.filename, withoutLineNumbers(textOf(attachment.snippet)), msg('Changed file')),
        { ...REMINDER, text: noticeOf(record).replace(textOf(attachment.snippet), '') },
      ];
    case 'invoked_skills':
      return list(attachment.skills).map((skill) =>
        file(object(skill).path, object(skill).content, msg('Skill text')),
      );
    case 'hook_success':
    case 'hook_additional_context':
      return hook(content);
    case 'hook_blocking_error':
      return hook(object(attachment.blockingError).blockingError, true);
    default: {
      if (SETUP_TYPES.test(string(attachment.type) ?? '')) return [];
      return [{ ...REMINDER, text: string(attachment.text) ?? noticeOf(record) }];
    }
  }
}

/** What the client told the model with an attachment. */
function noticeOf({ rendered, attachment }: Json): string {
  if (rendered === undefined) return UNRECORDED_NOTICES.get(object(attachment).type) ?? '';
  return list(rendered)
    .map((part) => textOf(object(part).content))
    .join('\n');
}

function loadedMessage({ path, type, content }: Json): MessageContent {
  const message = { about: string(path), text: textOf(content), messageKind: 'loaded' } as const;
  return /Mem/.test(string(type) ?? '')
    ? { ...message, author: 'memory', speaker: msg('Memory, loaded') }
    : { ...message, author: 'instructions', speaker: msg('Your instructions') };
}
