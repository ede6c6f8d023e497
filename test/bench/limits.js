// Input that is large or costly. Each case is refused at once or served, and in little memory.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { writeXlsx } from 'hucre/xlsx';
import { withRig } from './rig.js';

const SERVER = resolve('bin/suppa-mcp-2.js');
const PEAK_MEMORY = new URL('peak-memory.js', import.meta.url).href;
const PATIENCE_MS = 30_000;

const page = (markdown) => ['create_page', { doc_id: 1, title: 'Large', markdown }];
const task = (description) => ['create_task', { title: 'Large', description }];
const rows = (source) => ['import_records', { entity_name: 'Deals', ...source }];
const cyrillic = (length) => task('ж'.repeat(length));

async function file(folder, content, name = 'wide.csv') {
  const file_path = join(folder, name);
  await writeFile(file_path, content);
  return rows({ file_path });
}

const schema = (content) => ['apply_schema', { content }];
const repeated = (count, item) => Array.from({ length: count }, (_, at) => item(at));

/** As Excel saves one: with its text in a shared list, and formats on its dates and amounts. */
function workbook(count) {
  const header = ['code', 'title', 'amount', 'isKey', 'stage', 'company', 'expectedClose'];
  const deal = (at) => [
    `B-${at}`,
    `Постачання обладнання, партія ${at}`,
    1000.5 + at,
    true,
    'lead',
    'Дніпро Агро',
    new Date(Date.UTC(2027, 0, at % 365)),
  ];
  const columns = header.map((name) => (name === 'amount' ? { numFmt: '#,##0.00' } : {}));
  return writeXlsx({
    sheets: [{ name: 'Deals', columns, rows: [header, ...repeated(count, deal)] }],
  });
}

const CASES = {
  'a small page, to compare with': () => page('- a'),
  '2 million Cyrillic characters as \\uXXXX': () => cyrillic(2_000_000),
  'the longest argument, 5 million of them': () => cyrillic(5_000_000),
  'a message of 60 MB': () => cyrillic(10_000_000),
  '160 KB of list items': () => page('- a\n'.repeat(40_000)),
  '10,000 list items with marks': () => page('- **a** b *c* [d](https://e.test)\n'.repeat(10_000)),
  'a code block of 980 KB': () => page(`\`\`\`\n${'a\n'.repeat(490_000)}\`\`\``),
  'a table of 50,000 cells': () =>
    page(`${'|a'.repeat(10)}\n${'|-'.repeat(10)}\n${`${'|a'.repeat(10)}\n`.repeat(4999)}`),
  '100,000 nested divs in a description': () => task('<div>'.repeat(100_000)),
  '100,000 nested divs in Markdown': () => page('<div>a'.repeat(100_000)),
  'a CSV row of 10 million commas': (folder) => file(folder, `title,amount\na${','.repeat(1e7)}\n`),
  '18 MB of JSON in empty objects': (folder) => file(folder, `[${'{},'.repeat(6e6)}{}]`, 'a.json'),
  '18 MB of JSON in one row': (folder) =>
    file(folder, `[{"title":[${'{},'.repeat(6e6)}{}]}]`, 'a.json'),
  '0.9 MB of YAML in one list': () => schema(`[${'a,'.repeat(450_000)}]`),
  '0.9 MB of YAML in 100,000 keys': () => schema(repeated(100_000, (at) => `k${at}: 1`).join('\n')),
  '4.5 MB of YAML in empty entities': () =>
    schema(`version: 2\nentities: [${'{},'.repeat(1.5e6)}]`),
  '0.9 MB of YAML in empty entities': () => schema(`version: 2\nentities: [${'{},'.repeat(3e5)}]`),
  'the preview of a workbook of 50,000 rows': async (folder) =>
    file(folder, await workbook(50_000), 'a.xlsx'),
};

const escaped = (json) =>
  json.replace(/ж+/g, (letters) => String.raw`\u0436`.repeat(letters.length));

function outcomeOf(line) {
  if (line === undefined) return 'no answer';
  const { result } = JSON.parse(line);
  return result && !result.isError ? 'served' : 'refused';
}

/** One call to a server of its own, so that the peak is that call's. */
async function called([name, args], env) {
  const stdio = ['pipe', 'pipe', 'inherit', 'pipe'];
  const options = { env, stdio, timeout: PATIENCE_MS };
  const child = spawn(process.execPath, ['--import', PEAK_MEMORY, SERVER], options);
  const [peak, exit] = [text(child.stdio[3]), once(child, 'exit')];
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  child.stdin.on('error', () => undefined);
  const ask = async (tool, given) => {
    const params = { name: `suppa_${tool}`, arguments: given };
    const message = { jsonrpc: '2.0', id: 1, method: 'tools/call', params };
    const line = `${escaped(JSON.stringify(message))}\n`;
    const start = performance.now();
    child.stdin.write(line);
    const outcome = outcomeOf((await lines.next()).value);
    return { outcome, seconds: (performance.now() - start) / 1000 };
  };
  await ask('get_me', {});
  const answer = await ask(name, args);
  child.stdin.end();
  await exit;
  return { ...answer, peakMb: Number((await peak) || Infinity) / 1024 };
}

export const measure = () =>
  withRig([], async ({ folder, env }) => {
    const figures = [];
    // The server reads no file in its home.
    const variables = { ...env, SUPPA_MCP_HOME: join(folder, 'home'), SUPPA_FILE_ROOTS: folder };
    for (const [name, callOf] of Object.entries(CASES)) {
      const { outcome, seconds, peakMb } = await called(await callOf(folder), variables);
      figures.push(
        {
          figure: `Peak MB, ${name} (${outcome})`,
          value: peakMb,
          atMost: /JSON|YAML|workbook/.test(name) ? 250 : 200,
        },
        { figure: `Seconds, ${name}`, value: seconds },
      );
    }
    return figures;
  });
