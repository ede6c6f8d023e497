import type { Hono } from 'hono';
import { html } from 'hono/html';
import * as z from 'zod';
import type { Credentials } from '../credentials.js';
import type { SandboxEnv } from '../http/env.js';
import { parseOrRefuse } from '../refusal.js';
import { idShape } from '../scalars.js';

// No tenant has these routes. They play as much of Google Identity Services as a button needs.

const SCRIPT = `{
  const home = new URL('.', document.currentScript.src);
  let client;
  const renderButton = (parent) => {
    const button = Object.assign(document.createElement('button'), {
      type: 'button',
      textContent: 'Sign in with Google (sandbox)',
    });
    const query = new URLSearchParams({ client_id: client.client_id, origin: location.origin });
    button.onclick = () => open(new URL('select?' + query, home), '_blank', 'width=480,height=320');
    parent.append(button);
  };
  addEventListener('message', ({ origin, data }) => origin === home.origin && client.callback(data));
  window.google = { accounts: { id: { initialize: (given) => (client = given), renderButton } } };
}`;

const clientId = z.string().min(1);
const tokenQuery = z.object({ client_id: clientId, user: idShape });
const selectQuery = z.object({
  client_id: clientId,
  // Google lists each port too. Here any will do, so that tests can run side by side.
  origin: z.string().regex(/^http:\/\/localhost(:\d+)?$/, 'is not listed for this client'),
});

export function addGoogleStandIn(app: Hono<SandboxEnv>, credentials: Credentials): void {
  app.get('/sandbox/gsi/client', (c) => c.body(SCRIPT, 200, { 'Content-Type': 'text/javascript' }));

  app.get('/sandbox/gsi/select', (c) => {
    const { client_id, origin } = parseOrRefuse(selectQuery, c.req.query());
    return c.html(
      html`<!doctype html><meta charset="utf-8" /><title>Sandbox sign-in</title>
        <button
          data-credential="${credentials.idTokenFor(1, client_id)}"
          data-origin="${origin}"
          onclick="opener.postMessage({ credential: dataset.credential }, dataset.origin); window.close()"
        >
          Continue as the sandbox's first user
        </button>`,
    );
  });

  // For a test with no browser.
  app.get('/sandbox/gsi/token', (c) => {
    const { client_id, user } = parseOrRefuse(tokenQuery, c.req.query());
    return c.json({ credential: credentials.idTokenFor(user, client_id) });
  });
}
