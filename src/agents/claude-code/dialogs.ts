// Text from the user that is recorded as a tool result: refusals, answers and approved plans.
import { msg } from '../../language/translatable';
import { list, object, string, textOf, type Json } from '../../transcripts/json';
import { YOU, type MessageContent } from '../senders';
import { addedLines, WRITING_TOOLS, type ToolUse } from './file-operations';
import { CLIENT } from './prompts';
import { SHELL_TOOLS } from './shell-tools';

const USER_REFUSED = /^The user doesn't want to (?:proceed|take this action)/;
const USER_SAID =
  /the user (?:said|provided the following reason for the rejection):\s*([^]*?)(?:\n+Note: [^\n]*)?$/i;
/** Error texts of the client and its tools. Any other text is taken as the user's reason, relayed by a host app. */
const CLIENT_FAILURE =
  /^(?:<|\[|Exit code|Error|E[A-Z]{3,}\b|Command |Permission|Claude requested|Output redirection|Tool |This |Sibling|Interrupted|File |\w+ToolUse)|\b(?:hook|blocked|requires approval|denied)\b/i;

export function refusalMessages(
  call: ToolUse,
  about: string | undefined,
  text: string,
  record: Json,
): MessageContent[] | undefined {
  const refusing = { ...YOU, refuses: true, speaker: msg('You, refusing {0}', call.name), about };
  const reason =
    string(record.userFeedback) ?? (USER_REFUSED.test(text) ? USER_SAID.exec(text)?.[1] : undefined);
  if (reason !== undefined) return [{ ...refusing, text: reason }];
  if (USER_REFUSED.test(text) || text.startsWith('[Request interrupted')) return [{ ...CLIENT, text }];
  if (record.holdsPersonsWords === true) return [{ ...refusing, text }];
  const asksFirst =
    WRITING_TOOLS.test(call.name) || SHELL_TOOLS.has(call.name) || call.name === 'ExitPlanMode';
  const isUnmarked = record.permissionDecision === undefined && record.toolDenialKind === undefined;
  // A failed command's output has several lines; a reason typed into a dialog seldom does.
  if (asksFirst && isUnmarked && !CLIENT_FAILURE.test(text) && !text.trim().includes('\n')) {
    return [{ ...refusing, messageKind: 'relayed', text }];
  }
  return undefined;
}

export function answerMessages(call: ToolUse, result: Json, text: string): MessageContent[] {
  const answering = { ...YOU, speaker: msg('You, answering') };
  if (result.answers === undefined) return [{ ...answering, messageKind: 'relayed', text }];
  return Object.entries(object(result.answers)).flatMap(([question, given]): MessageContent[] => {
    const answer = textOf(given);
    const asked = list(call.input.questions)
      .map(object)
      .find((item) => item.question === question);
    const chosen = list(asked?.options)
      .map(object)
      .filter(({ label }) => answer === label || answer.split(', ').includes(textOf(label)));
    const notes = {
      ...answering,
      about: question,
      text: textOf(object(object(result.annotations)[question]).notes),
    };
    const asking: MessageContent = {
      author: 'model',
      speaker: msg('Claude, asking'),
      messageKind: 'reply',
      text: question,
    };
    if (chosen.length === 0) return [asking, { ...answering, about: question, text: answer }, notes];
    const wording = chosen.map(wordingOfOption).join('\n');
    return [
      asking,
      { ...answering, speaker: msg('You, choosing'), about: question, messageKind: 'relayed', text: wording },
      notes,
    ];
  });
}

/** Choosing an option counts as saying its label and description. */
function wordingOfOption({ label, description }: Json): string {
  return `${textOf(label)}: ${textOf(description)}`;
}

export function planMessages(call: ToolUse, result: Json): MessageContent[] {
  const proposed = textOf(call.input.plan);
  const plan = string(result.plan) ?? proposed;
  const edits = result.planWasEdited === true ? addedLines(proposed, plan) : '';
  return [
    {
      ...YOU,
      speaker: msg('A plan that you approved'),
      about: 'an approved plan',
      messageKind: 'approved',
      text: plan,
    },
    { ...YOU, speaker: msg('You, editing a plan'), text: edits },
  ];
}
