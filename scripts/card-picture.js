// Draws the README's picture: the built server's card of a preview, on the sandbox tenant.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { chromium } from 'playwright-core';
import { CHROMIUM } from './chromium.js';
import { hostIn, pictureOf, SHOWS_CARDS } from './show-card.js';

const PICTURE = 'docs/card.png';
const CHANGE = { task_id: 5, assignee: 'Taras', priority: 'high', deadline: 'friday 15:00' };

if (!CHROMIUM) throw new Error('Put Chromium on the PATH, or its path in CHROMIUM.');
const home = mkdtempSync(join(tmpdir(), 'suppa-picture-'));
const client = new Client({ name: 'picture', version: '1' }, { capabilities: SHOWS_CARDS });
const browser = await chromium.launch({ executablePath: CHROMIUM });
try {
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [resolve('bin/suppa-mcp-2.js'), '--sandbox'],
      env: { SUPPA_MCP_HOME: home, SUPPA_MCP_NO_UPDATE_CHECK: '1' },
      cwd: home,
    }),
  );
  const page = await browser.newPage({ viewport: { width: 620, height: 600 } });
  const show = await hostIn(page);
  const { card } = await show(client, 'suppa_update_task', CHANGE);
  await card.getByRole('button', { name: 'Apply' }).waitFor();
  await pictureOf(page, PICTURE);
  console.log(`Wrote ${PICTURE}.`);
} finally {
  await Promise.all([client.close(), browser.close()]);
  rmSync(home, { recursive: true, force: true });
}
