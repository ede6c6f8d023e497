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

function taskLine({ id, title, deadline, assignedTo, priority }) {
  return `#${id} ${title} · due ${show(deadline)} · ${show(assignedTo)} · ${show(priority)}`;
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
    const value = tool === 'suppa_read_page' ? content[0].text : JSON.parse(content[0].text);
    const notes = content.slice(1).map(({ text }) => `Note: ${text}`);
    for (const line of [describe(value), notes].flat()) console.log(`   ${line}`);
    return value;
  }

  await step('Find my overdue tasks', 'suppa_search_tasks', { my: true, overdue: true }, (tasks) =>
    tasks.map(taskLine),
  );
  const draft = {
    title: 'Підготувати звіт',
    assignee: 'me',
    deadline: 'tomorrow',
    priority: 'low',
  };
  const { id } = await step('Create a task', 'suppa_create_task', draft, taskLine);

  const change = { task_id: id, assignee: 'Taras', priority: 'high' };
  const { preview_id } = await step('Preview a change', 'suppa_update_task', change, previewLines);
  await step('Apply it', 'suppa_update_task', { ...change, confirm: true, preview_id }, taskLine);

  const comment = { task_id: id, content: 'Чекаю до завтра' };
  await step(
    'Comment on it',
    'suppa_add_comment',
    comment,
    ({ user, content }) => `${show(user)}: ${content}`,
  );

  const page = {
    doc_id: 1,
    title: 'Звіт',
    markdown: '## План\n\n- Зібрати цифри\n  - Продажі\n- Надіслати',
  };
  const made = await step(
    'Write a page',
    'suppa_create_page',
    page,
    ({ id, blocks }) => `Page ${id} has ${blocks} blocks`,
  );
  await step('Read the page', 'suppa_read_page', { page_id: made.id }, (text) =>
    text.trim().split('\n'),
  );

  await step(
    'Look for a tool that is not listed',
    'suppa_find_tools',
    { query: 'видалити задачу' },
    ([{ name, run_with }]) => `${name}, to be run with ${run_with}`,
  );
  const deletion = { task_id: id, confirm: true };
  await step(
    'Delete the task, with that tool',
    'suppa_write',
    { tool: 'delete_task', arguments_json: JSON.stringify(deletion) },
    (task) => `#${task.id} is deleted`,
  );
  await step(
    'Undo that',
    'suppa_undo',
    { confirm: true },
    ({ restored }) => `${restored} restored`,
  );
  await step('Read it again', 'suppa_get_task', { task_id: id }, taskLine);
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
