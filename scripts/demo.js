// The main job, end to end: a real MCP client drives the real server against the sandbox tenant.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

const bin = (name) => fileURLToPath(new URL(`../bin/${name}.js`, import.meta.url));

const kyivTime = new Intl.DateTimeFormat('en-GB', {
  dateStyle: 'medium',
  timeStyle: 'short',
  timeZone: 'Europe/Kyiv',
});

function show(value) {
  if (value === null) return 'nothing';
  if (typeof value === 'object') return value.fullName ?? value.title ?? value.name ?? value.value;
  return /^\d{4}-\d\d-\d\dT/.test(value) ? kyivTime.format(new Date(value)) : String(value);
}

function taskLine({ id, title, stage, deadline, assignedTo, priority }) {
  return `#${id} ${title} · ${show(stage)} · due ${show(deadline)} · ${show(assignedTo)} · ${show(priority)}`;
}

function previewLines({ target, current, proposed_changes: proposed }) {
  const changes = Object.keys(proposed).map(
    (field) => `  ${field}: ${show(current[field])} → ${show(proposed[field])}`,
  );
  return [`Nothing is written yet. "${target.title}" would change:`, ...changes];
}

async function walkThrough(client) {
  let number = 0;
  async function step(heading, tool, args, describe) {
    console.log(`\n${(number += 1)}. ${heading}\n   > ${tool} ${JSON.stringify(args)}`);
    const { isError, content } = await client.callTool({ name: tool, arguments: args });
    if (isError) throw new Error(content[0].text);
    const value = tool === 'suppa_read_file' ? content[0].text : JSON.parse(content[0].text);
    const notes = content.slice(1).map(({ text }) => `Note: ${text}`);
    for (const line of [describe(value), notes].flat()) console.log(`   ${line}`);
    return value;
  }

  const unlisted = (heading, runner, tool, args, describe) =>
    step(heading, runner, { tool, arguments_json: JSON.stringify(args) }, describe);

  const sql =
    "select c.name, count(*) deals, sum(amount) won from Deals join Companies c on c.id = company where stage = 'won' group by 1 order by 3 desc limit 3";
  await step('Ask a question in SQL', 'suppa_query', { sql }, (rows) =>
    rows.map(({ name, deals, won }) => `${name}: ${deals} deals for ${won}`),
  );
  const draft = {
    title: 'Підготувати звіт',
    project: 'Website',
    assignee: 'me',
    deadline: 'tomorrow',
    priority: 'low',
  };
  const { id } = await step('Create a task', 'suppa_create_task', draft, taskLine);

  const change = { task_id: id, assignee: 'Taras', priority: 'high' };
  const { preview_id } = await step('Preview a change', 'suppa_update_task', change, previewLines);
  const consent = { ...change, confirm: true, preview_id };
  await step('Apply it', 'suppa_update_task', consent, taskLine);
  await step('Apply it again, by mistake', 'suppa_update_task', consent, () => []);
  await step(
    'Undo it',
    'suppa_undo',
    { confirm: true },
    ({ reverted }) => `${reverted} task is as it was`,
  );

  await step('Read an attachment', 'suppa_read_file', { file_id: 4 }, (text) =>
    text.trim().split('\n'),
  );

  await unlisted(
    'Back up the deals',
    'suppa_write',
    'create_backup',
    { entity_names: 'Deals' },
    ({ rows }) => `${rows} rows are saved`,
  );
  const damage = {
    entity_name: 'Deals',
    record_ids: '1,2,3',
    fields_json: '{"amount":0}',
    confirm: true,
  };
  await step(
    'Spoil three of them',
    'suppa_update_records',
    damage,
    ({ updated }) => `${updated} amounts are 0`,
  );
  await unlisted(
    'Restore the backup',
    'suppa_write',
    'restore_backup',
    { backup: 'latest', confirm: true },
    ({ entities }) =>
      entities.map(({ entity, updated }) => `${updated} of ${entity} have their values back`),
  );
}

// Its own home, so that the demo's changes stay out of the user's journal and audit log.
const home = mkdtempSync(join(tmpdir(), 'suppa-demo-'));
// Arguments such as `--dialect all` are for the sandbox.
const flags = ['--port', '0', '--json', ...process.argv.slice(2)];
const sandbox = spawn(process.execPath, [bin('suppa'), 'sandbox', ...flags], {
  stdio: ['ignore', 'pipe', 'inherit'],
});
const client = new Client({ name: 'demo', version: '1' });
try {
  const [line] = await once(createInterface({ input: sandbox.stdout }), 'line');
  const { url, token } = JSON.parse(line);
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [bin('suppa-mcp-2')],
      env: {
        SUPPA_BASE_URL: url,
        SUPPA_API_KEY: token,
        SUPPA_MCP_HOME: home,
        SUPPA_MCP_NO_UPDATE_CHECK: '1',
      },
      cwd: home,
    }),
  );
  const { tools } = await client.listTools();
  console.log(`The sandbox tenant is at ${url}. The server lists ${tools.length} tools.`);
  await walkThrough(client);
} finally {
  await client.close();
  sandbox.kill();
  rmSync(home, { recursive: true, force: true });
}
