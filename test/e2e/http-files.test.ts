import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import fc from 'fast-check';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fromBase64 } from '../../src/domain/base/text/base64.js';
import { CATALOG } from '../../src/domain/catalog.js';
import { acceptedSpecs } from '../../src/domain/core/call/argument-specs.js';
import { agentOf, useTenant } from '../support/harness.js';
import { bin, start, useFolders } from '../support/programs.js';
import { SAMPLE_CALLS, useSamples } from '../support/sample-calls.js';

useSamples();
const tenant = useTenant({ rows: 3000 });
const folder = useFolders();
const FIVE = [
  'attach_file',
  'attach_file_to_record',
  'import_records',
  'export_records',
  'download_file',
];

let child, cwd, agent;
beforeAll(async () => {
  cwd = folder();
  child = start(bin('suppa-mcp-2'), ['--http', '--port', '0'], {
    cwd,
    env: {
      ...tenant.variables(),
      SUPPA_MCP_HOME: folder(),
      HOME: cwd,
      USERPROFILE: cwd,
      SUPPA_HTTP_RATE: '10000',
      SUPPA_TOOLSETS: 'all',
    },
  });
  const [line] = await once(createInterface({ input: child.stderr }), 'line');
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StreamableHTTPClientTransport(new URL(/http:\S+/.exec(line)[0]), {
      requestInit: { headers: { authorization: `Bearer ${tenant.sandbox.token}` } },
    }),
  );
  agent = agentOf(client);
});
afterAll(() => child.kill());

const noise = (size) => createHash('shake256', { outputLength: size }).update('seed').digest();

const attach = (file_name, bytes) =>
  agent.ok('attach_file', { task_id: 1, file_name, content_base64: bytes.toString('base64') });

async function received(name, args) {
  const { value, content } = await agent.call(name, args);
  expect(content.map(({ type }) => type)).toEqual(['text', 'text', 'resource']);
  const { resource } = content[2];
  const bytes = Buffer.from(resource.text ?? resource.blob, 'text' in resource ? 'utf8' : 'base64');
  expect(value).toMatchObject({ size: bytes.length, mimeType: resource.mimeType });
  return { value, resource, bytes };
}

describe('attachments', () => {
  test('the largest binary file that fits an answer comes back byte for byte', async () => {
    const [name, sent] = ['Акт звірки №7 (їжак).pdf', noise(700_000)];
    const { id, ...attached } = await attach(name.normalize('NFD'), sent);
    expect(attached).toMatchObject({ fileName: name, size: sent.length });
    const { resource, bytes } = await received('download_file', { file_id: id });
    expect(bytes.equals(sent)).toBe(true);
    expect(resource.mimeType).toBe('application/pdf');
    expect(decodeURIComponent(new URL(resource.uri).pathname)).toBe(`/${name}`);
  });

  test('text keeps its mark and its line ends', async () => {
    const content = '\uFEFF Ґанок, п’ять 🙂\r\nдругий рядок\n';
    const { id } = await agent.ok('attach_file_to_record', {
      entity_name: 'Deals',
      record_id: 1,
      file_name: 'нотатки.txt',
      content,
    });
    expect((await received('download_file', { file_id: id })).resource.text).toBe(content);
  });

  test.each([
    ['in another encoding', Buffer.from([0xcf, 0xf0, 0xe8, 0xe2, 0xb3, 0xf2])],
    ['too long for a model', Buffer.from('я'.repeat(15_001))],
  ])('text that is %s comes as a blob', async (_why, sent) => {
    const { id } = await attach('лист.txt', sent);
    const { resource } = await received('download_file', { file_id: id });
    expect(resource.blob).toBe(sent.toString('base64'));
  });

  test('2 MB go in, and no part of a file over 700 KB comes out', async () => {
    for (const size of [700_001, 2_000_000]) {
      const { id } = await attach('архів.zip', noise(size));
      const { value, content } = await agent.call('download_file', { file_id: id });
      expect(value.error.message).toContain('over the 700 KB');
      expect(content).toHaveLength(1);
    }
  });

  test.each([
    ['a stray sign', { content_base64: 'QUJD*EVG' }, /"\*" at position 4/],
    ['a data URL', { content_base64: 'data:text/plain;base64,QUJD' }, /not base64/],
    ['the URL alphabet', { content_base64: 'a-_b' }, /not base64/],
    ['a cut end', { content_base64: 'QUJDRE' }, /cut off/],
    ['stray bits', { content_base64: 'QR==' }, /altered/],
    ['two files in one', { content_base64: 'QQ==QQ==' }, /after its padding/],
    ['only a line break', { content_base64: '\n' }, /blank/],
    ['another size', { content_base64: 'QUJD', file_size: 6 }, /3 bytes, but/],
    ['a byte too many', { content_base64: noise(2_000_001).toString('base64') }, /2 MB/],
    ['text of too many bytes', { content: 'я'.repeat(1_000_001) }, /2 MB/],
    ['half of a character', { content: 'a\uD83D' }, /half of a character/],
    ['text for a PDF', { file_name: 'a.PDF', content: 'JVBERi0x' }, /no text file/],
    ['two contents', { content: 'a', content_base64: 'QQ==' }, /exactly one/],
    ['no content', {}, /exactly one/],
    ['no name', { file_name: null, content: 'a' }, /file_name is required/],
    ['a folder', { file_name: 'C:\\Звіти\\a.txt', content: 'a' }, /no folder/],
  ])('%s is refused before anything is sent', async (_what, args, message) => {
    const error = await agent.fails('attach_file', { task_id: 1, file_name: 'a.txt', ...args });
    expect(error).toMatchObject({
      code: 'invalid_argument',
      message: expect.stringMatching(message),
    });
    expect(tenant.requests).toEqual([]);
  });

  test('base64 is read as it was written, on one line or wrapped, or else refused', () => {
    const sameOrRefused = (text) => {
      try {
        return Buffer.from(fromBase64(text, 'it')).toString('base64') === text;
      } catch (error) {
        return error.code === 'invalid_argument';
      }
    };
    fc.assert(fc.property(fc.stringMatching(/^[AQg+= ]{0,9}$/), sameOrRefused), {
      seed: 1,
      numRuns: 2000,
    });
    fc.assert(
      fc.property(fc.uint8Array({ minLength: 1, maxLength: 200, size: 'max' }), (bytes) => {
        const wrapped = Buffer.from(bytes).toString('base64').replace(/.{76}/g, '$&\r\n');
        expect(fromBase64(wrapped, 'it')).toEqual(bytes);
      }),
      { seed: 1 },
    );
  });

  test('a person is asked about the name and the size, and is not shown the content', async () => {
    const questions = [];
    const person = ({ message }) => (questions.push(message), { action: 'decline' });
    const asking = await tenant.connect({ SUPPA_CONFIRM: 'person' }, { person });
    await asking.fails('attach_file', { task_id: 1, file_name: 'звіт.txt', content: 'таємниця' });
    expect(questions).toEqual([expect.stringContaining('звіт.txt (16 bytes)')]);
    expect(questions[0]).not.toContain('таємниця');
  });
});

describe('rows', () => {
  const entity_name = 'Companies';

  test.each([
    ['Компанії.xlsx', 'blob', /spreadsheetml/],
    ['Компанії.csv', 'text', /^text\/csv$/],
    ['Компанії.tsv', 'text', /tab-separated/],
    ['Компанії.jsonl', 'text', /ndjson/],
  ])('%s is exported as %s, and imports back unchanged', async (file_name, form, type) => {
    const { value, resource, bytes } = await received('export_records', { entity_name, file_name });
    expect([value.name, resource.mimeType]).toEqual([file_name, expect.stringMatching(type)]);
    const content =
      form === 'text' ? { content: resource.text } : { content_base64: resource.blob };
    const args = { entity_name, file_name, key_fields: 'id', ...content };
    const { target, proposed_changes } = await agent.ok('import_records', args);
    expect(target.title).toBe(`${value.rows} rows of ${file_name} (${bytes.length} bytes)`);
    expect(proposed_changes).toMatchObject({ create: 0, update: 0, unchanged: value.rows });
  });

  test('an export past the limit returns nothing, and says how to split it', async () => {
    const args = { entity_name: 'Deals', file_name: 'a.jsonl' };
    const { value, content } = await agent.call('export_records', args);
    expect(value.error.next).toContain('3000 rows in parts with filters_json');
    expect(content).toHaveLength(1);
  });

  test('encoding is for bytes, and text is taken as it is', async () => {
    const base = { entity_name, file_name: 'a.csv', encoding: 'windows-1251' };
    const content_base64 = Buffer.from('name\n\xaf\xe6\xe0\xea', 'latin1').toString('base64');
    for (const content of [{ content_base64 }, { content: 'name\nЇжак' }]) {
      const { proposed_changes } = await agent.ok('import_records', { ...base, ...content });
      expect(proposed_changes.sample_new[0].new).toEqual({ name: 'Їжак' });
    }
  });

  test('the answer names each refused row, and no file is saved', async () => {
    const bad = Array.from({ length: 12 }, (_, at) => `Н-${at},Угода,багато`);
    const { value, notes } = await agent.call('import_records', {
      entity_name: 'Deals',
      content: ['code,title,amount', 'Д-1,Постачання ґрунту,5', ...bad].join('\n'),
      skip_invalid: true,
      dry_run: false,
    });
    expect(value).toMatchObject({ created: 1, failed: 12, refused_rows: '3-14' });
    expect(value.refusals.map(({ row }) => row)).toEqual(bad.map((_row, at) => at + 3));
    expect(JSON.stringify(value) + notes).not.toContain('rejects');
    const filters_json = [{ field: 'code', comparator: '=', value: 'Д-1' }];
    expect(await agent.ok('search_records', { entity_name: 'Deals', filters_json })).toMatchObject([
      { title: 'Постачання ґрунту' },
    ]);
  });
});

describe('the listing', () => {
  test('has the five tools, and speaks of no path', async () => {
    const { tools } = await agent.client.listTools();
    const [task, record, rows, ...readers] = FIVE.map((name) =>
      tools.find((tool) => tool.name === `suppa_${name}`),
    );
    expect(JSON.stringify(tools)).not.toMatch(/_path|this machine|local file|Downloads/);
    expect(task.inputSchema.required).toEqual(['file_name']);
    for (const { inputSchema } of [task, record, rows])
      expect(inputSchema.properties).toHaveProperty('content_base64');
    for (const { annotations } of readers) expect(annotations.readOnlyHint).toBe(true);
  });

  test("no text argument, listed or not, reads or writes the server's disk", async () => {
    const [secret, text] = [join(cwd, 'own.json'), '[{"name":"OPERATORS-OWN"}]'];
    writeFileSync(secret, text);
    const listed = (await agent.client.listTools()).tools.map(({ name }) => name);
    let calls = 0;
    for (const operation of CATALOG.filter(({ name }) => listed.includes(`suppa_${name}`))) {
      const specs = acceptedSpecs(operation);
      const local = specs.filter(({ listedOn }) => listedOn === 'local').map(({ name }) => name);
      const sample = { ...SAMPLE_CALLS[operation.name] };
      for (const name of local) delete sample[name];
      const texts = specs.filter(
        ({ type, form, options }) => type === 'string' && form !== 'json' && !options,
      );
      await Promise.all(
        texts.map(async ({ name }) => {
          const answer = await agent.call(operation.name, { ...sample, [name]: secret });
          expect(JSON.stringify(answer.content)).not.toContain('OPERATORS-OWN');
          if (local.includes(name)) expect(answer.value.error.code).toBe('refused_by_policy');
        }),
      );
      calls += texts.length;
    }
    expect(calls).toBeGreaterThan(200);
    const { id } = await agent.ok('attach_file', {
      task_id: 1,
      file_name: 'own.json',
      content: secret,
    });
    expect((await received('download_file', { file_id: id })).resource.text).toBe(secret);
    expect([readdirSync(cwd), readFileSync(secret, 'utf8')]).toEqual([['own.json'], text]);
  });
});
