import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished } from 'vitest';
import { KEY } from '../support/dream-service';
import { test } from './driver/fixture';

test('requests for dreams go through the editor’s proxy', async ({ editor, project, skip }) => {
  // The editor never uses its proxy for 127.0.0.1.
  skip(process.platform === 'darwin', 'macOS has no second loopback address');
  const tunnels = [];
  const server = createServer().on('connect', ({ url }, socket) => {
    tunnels.push(url);
    socket.on('error', () => undefined).end('HTTP/1.1 502 Bad Gateway\r\n\r\n');
  });
  await once(server.listen(0, '127.0.0.2'), 'listening');
  onTestFinished(() => void server.close());
  // One server is both the proxy and the service, so a request that misses the proxy goes nowhere else.
  const host = `127.0.0.2:${server.address().port}`;
  await editor.show(project, { 'http.proxy': `http://${host}` });
  const ui = await editor.restart({ env: { ANTHROPIC_BASE_URL: `https://${host}`, ANTHROPIC_API_KEY: KEY } });
  await ui.command('Memblame: Review a Dream…');
  await expect.poll(ui.notifications).toEqual([expect.stringContaining('could not be reached')]);
  expect(tunnels).toContain(host);
});
