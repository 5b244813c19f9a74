// Reads what the client sent to the model.

interface Block {
  readonly text?: string;
  readonly content?: Content;
  readonly tool_use_id?: string;
  readonly is_error?: boolean;
}
type Content = string | readonly Block[];

export interface ModelRequest {
  readonly model: string;
  readonly system?: Content;
  readonly tools?: readonly unknown[];
  readonly messages: readonly { readonly content: Content }[];
}

function flatten(content: Content = ''): string {
  if (typeof content === 'string') return content;
  return content.map((block) => block.text ?? flatten(block.content)).join('\n');
}

/** Everything that the model was given to read. */
export function textOf({ system, messages }: ModelRequest): string {
  return [system, ...messages.map(({ content }) => content)].map(flatten).join('\n');
}

/** Where the client tells the model to keep memory. Never worked out here: that is Memblame's job. */
export function memoryFolder(request: ModelRequest): string {
  const folder = /memory[^\n`]* at `(\/[^`]+?)\/?`/.exec(textOf(request))?.[1];
  if (!folder) throw new Error('The client named no memory folder in its prompt.');
  return folder;
}

export function resultOf(requests: readonly ModelRequest[], callId: string) {
  const block = requests
    .flatMap(({ messages }) => messages)
    .flatMap(({ content }) => (typeof content === 'string' ? [] : content))
    .find(({ tool_use_id }) => tool_use_id === callId);
  return block && { failed: block.is_error === true, text: flatten(block.content) };
}
