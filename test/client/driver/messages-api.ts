// A stand-in for the Messages API, on the loopback address.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import type { ModelRequest } from './requests';
import { says, type Turn } from './turns';

const USAGE = { input_tokens: 100, output_tokens: 10 };

function blocks({ text, call }: Turn) {
  const spoken = { start: { type: 'text', text: '' }, delta: { type: 'text_delta', text } };
  const called = {
    start: { type: 'tool_use', id: call?.id, name: call?.name, input: {} },
    delta: { type: 'input_json_delta', partial_json: JSON.stringify(call?.input) },
  };
  return [...(text ? [spoken] : []), ...(call ? [called] : [])];
}

function stream(response: ServerResponse, model: string, turn: Turn): void {
  const send = (type: string, fields: object = {}) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  const id = `msg_${randomUUID().replaceAll('-', '')}`;
  send('message_start', {
    message: { id, type: 'message', role: 'assistant', model, content: [], usage: USAGE },
  });
  blocks(turn).forEach(({ start, delta }, index) => {
    send('content_block_start', { index, content_block: start });
    send('content_block_delta', { index, delta });
    send('content_block_stop', { index });
  });
  send('message_delta', { delta: { stop_reason: turn.call ? 'tool_use' : 'end_turn' }, usage: USAGE });
  send('message_stop');
  response.end();
}

/** `answer` gets the requests that offer tools. The others are mostly the client's own errands, such as titles. */
export async function serveMessages(
  answer: (request: ModelRequest) => Turn,
  answerErrand: typeof answer = () => says('OK'),
) {
  const errors: unknown[] = [];
  async function respond(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = incoming.url?.split('?')[0];
    if (path === '/v1/messages') {
      const request = (await json(incoming)) as ModelRequest;
      stream(response, request.model, request.tools?.length ? answer(request) : answerErrand(request));
    } else if (path === '/v1/messages/count_tokens') {
      response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(USAGE));
    } else {
      response.writeHead(404).end();
    }
  }
  const server = createServer((incoming, response) => {
    respond(incoming, response).catch((error: unknown) => {
      errors.push(error);
      // The client would retry a server error for minutes.
      response.writeHead(400).end();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    errors,
    stop(): void {
      server.close().closeAllConnections();
    },
  };
}
