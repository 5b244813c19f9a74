import { msg, type Translatable } from '../../language/translatable';
import { list, object, string, textOf, type Json } from '../../transcripts/json';
import { namesDependency, withinFolder } from '../../transcripts/recorded-path';
import type { StoreLocation } from '../agent';
import { withoutLineNumbers } from './file-operations';
import { isInstructionFile, namesMemory } from './paths';
import { REMINDER, taggedMessages, voiceOfUnknown, YOU, type MessageContent } from './prompts';

/** Kinds that only describe the client's set-up; they are long and never shown as a reminder. */
const SET_UP = /^(?:prompt_snapshot|skill_listing|agent_listing_delta|deferred_tools_\w+|model|date)$/;

/** The text of an `attachment` record, by real author. */
export function attachmentMessages(record: Json, stores: readonly StoreLocation[]): MessageContent[] {
  const attachment = object(record.attachment);
  const { content } = attachment;
  const file = (path: unknown, text: unknown, speaker: Translatable): MessageContent => {
    const about = string(path) ?? '';
    const inWorkspace = withinFolder(about, string(record.cwd) ?? '');
    const said = { speaker, about, text: textOf(text) };
    if (namesMemory(about, stores)) return { ...said, author: 'memory' };
    if (isInstructionFile(inWorkspace)) return { ...said, author: 'instructions' };
    return { ...said, author: 'tool', tool: 'attached file', outside: namesDependency(inWorkspace) };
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
      const isTyped = (attachment.commandMode ?? 'prompt') === 'prompt' && record.isSidechain !== true;
      const origin = string(object(attachment.origin).kind);
      const isHuman = (origin ?? 'human') === 'human' && attachment.isMeta !== true;
      const voice = isTyped && isHuman ? YOU : ({ author: 'model', speaker: msg('Task notice') } as const);
      return taggedMessages(
        textOf(attachment.prompt),
        (isTyped ? voiceOfUnknown(origin) : undefined) ?? voice,
      );
    }
    case 'instructions':
      return list(attachment.files).map((item) => loaded(object(item)));
    case 'relevant_memories':
      return list(attachment.memories).map((item) => loaded({ ...object(item), type: 'AutoMem' }));
    case 'nested_memory':
      return [{ ...file(attachment.path, object(content).content, msg('Your instructions')) }];
    case 'file':
      return [file(attachment.filename, object(object(content).file).content, msg('Attached file'))];
    case 'directory':
      return [file(attachment.path, content, msg('Attached folder'))];
    case 'selected_lines_in_ide':
      return [file(attachment.filename, content, msg('Selection in the editor'))];
    case 'edited_text_file':
      return [file(attachment.filename, withoutLineNumbers(textOf(attachment.snippet)), msg('Changed file'))];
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
      if (SET_UP.test(string(attachment.type) ?? '')) return [];
      const rendered = list(record.rendered).map((part) => textOf(object(part).content));
      return [{ ...REMINDER, text: string(attachment.text) ?? rendered.join('\n') }];
    }
  }
}

function loaded({ path, type, content }: Json): MessageContent {
  const said = { about: string(path), text: textOf(content), messageKind: 'loaded' } as const;
  return /Mem/.test(string(type) ?? '')
    ? { ...said, author: 'memory', speaker: msg('Memory, loaded') }
    : { ...said, author: 'instructions', speaker: msg('Your instructions') };
}
