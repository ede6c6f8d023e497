import { expect, test } from '@jest/globals';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { LARGEST_MESSAGE } from '../../src/adapters/driving/mcp/message-limit.js';
import { MAX_ARGUMENT_CHARS } from '../../src/domain/base/json-text.js';
import { useTenant } from '../support/harness.js';
import { bin, start, useFolders } from '../support/programs.js';

const tenant = useTenant();
const folder = useFolders();

const letters = (count) => String.raw`\u0436`.repeat(count);
const CALL = (count) =>
  `"method":"tools/call","params":{"name":"suppa_create_task","arguments":{"title":"Long","description":"${letters(count)}"}}`;

async function expectToServe(child, size) {
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const ask = async (members) => {
    child.stdin.write(`{${members}}\n`);
    return JSON.parse((await lines.next()).value);
  };
  const tooLarge = `"method":"ping","params":{"id":0,"a":"${'a'.repeat(LARGEST_MESSAGE)}","b":{"id":1}}`;
  const error = { code: -32600, message: expect.stringContaining('was not run') };
  expect(await ask(`"jsonrpc":"2.0","id":"a",${tooLarge}`)).toMatchObject({ id: 'a', error });
  expect(await ask(`${tooLarge},"jsonrpc":"2.0", "id": 7`)).toMatchObject({ id: 7, error });
  expect(await ask(`"jsonrpc":"2.0",${tooLarge}`)).toEqual({ jsonrpc: '2.0', error });
  const { id, result } = await ask(`"jsonrpc":"2.0","id":8,${CALL(size)}`);
  expect([id, result.isError === true]).toEqual([8, false]);
  child.stdin.end();
  expect((await once(child, 'exit'))[0]).toBe(0);
}

test('the longest argument fits a message however it is spelt', () => {
  expect(LARGEST_MESSAGE).toBeGreaterThan(MAX_ARGUMENT_CHARS * letters(1).length);
});

test('the server refuses a message that is too large, and then serves a large one', () =>
  expectToServe(
    start(bin('suppa-mcp-2'), [], { env: tenant.variables(), cwd: folder() }),
    2_000_000,
  ));

test('so does the bridge, with a shared server behind it', async () => {
  const env = tenant.variables();
  const server = start(bin('suppa-mcp-2'), ['--http', '--port', '0'], { env, cwd: folder() });
  try {
    const [url] = /http:\S+/.exec(await once(createInterface({ input: server.stderr }), 'line'));
    const trusting = { ...env, SUPPA_TRUSTED_ENDPOINTS: url };
    const bridge = start(bin('suppa'), ['connect', url], { env: trusting, cwd: folder() });
    // A request over HTTP may have 4 MB.
    await expectToServe(bridge, 500_000);
  } finally {
    server.kill();
  }
});
