import { afterEach, describe, expect, test } from '@jest/globals';
import { Redis } from 'ioredis';
import { CompactEncrypt } from 'jose';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { buildSync } from 'esbuild';
import { homeTeamStore } from '../../src/adapters/driven/home-files/team-folder.js';
import { journalCipher } from '../../src/adapters/driving/oauth/journal-cipher.js';
import { deriveKey, SealedValues } from '../../src/adapters/driving/oauth/sealed-values.js';
import { readChange } from '../../src/domain/core/journal/journal-format.js';
import { MemoryLogger } from '../../test/support/memory-logger.js';
import { useFolders } from '../../test/support/programs.js';
import { startRedis } from '../../test/support/redis.js';
import { describeRedis, ifRedis, useRedis } from './team-stores.js';

const folder = useFolders();
const redis = useRedis();
const endings = [];
const cipher = journalCipher(['a secret']);
afterEach(() => Promise.all(endings.splice(0).map((end) => end())));

const header = (id) => ({
  id,
  time: '2026-01-01T00:00:00.000Z',
  tenant: 'http://127.0.0.1:9',
  operation: 'x',
  target: { entity: 'Deals', id: 1, title: null },
});
const INTENT = { event: 'intent', step: 1, images: [] };
const ODD_TEXTS = [
  '',
  'a',
  'A',
  '../a',
  'CON',
  'a:b*',
  'ї\0\n',
  '\ud800',
  '\ud801',
  'x'.repeat(5000),
];

async function eventually(isSo) {
  while (!(await isSo())) await setTimeout(10);
}

function openHome(home) {
  const store = homeTeamStore(home);
  endings.push(store.close);
  return store;
}

async function idsOf(journal) {
  const ids = [];
  for await (const change of journal.changes()) ids.push(change.header.id);
  return ids;
}

describe.each([
  ['home', (home = folder()) => [openHome(home), openHome(home)]],
  ...ifRedis(['Redis', () => Promise.all([redis.open(), redis.open()])]),
])('TeamStore: %s', (_name, openTwo) => {
  // First, since the Redis client takes seconds to shrink its buffer, and keeps the process alive meanwhile.
  test('a journal keeps a large change whole', async () => {
    const [one, two] = await openTwo();
    const reason = 'ї'.repeat(8_000_000);
    await one.journalOf('large', cipher).begin(header('a'));
    await one.journalOf('large', cipher).append('a', { event: 'final', reason });
    const { events } = await two.journalOf('large', cipher).read('a');
    expect(events[0].reason === reason).toBe(true);
  });

  test('a value is seen by every replica, under a key of any text, until it is removed', async () => {
    const [one, two] = await openTwo();
    for (const [at, key] of ODD_TEXTS.entries()) await one.values.set(key, `ї"\n${at}`, 60);
    for (const [at, key] of ODD_TEXTS.entries())
      expect(await two.values.get(key)).toBe(`ї"\n${at}`);
    await two.values.set('a', '', 60);
    expect(await one.values.get('a')).toBe('');
    await two.values.remove('a');
    await two.values.remove('never set');
    expect(await one.values.get('a')).toBeUndefined();
  });

  test('of many that add one key, one is told true, and its value stays', async () => {
    const stores = await openTwo();
    const told = await Promise.all(
      [0, 1, 2, 3, 4, 5].map((at) => stores[at % 2].values.add('once', `${at}`, 60)),
    );
    expect(told.filter(Boolean)).toHaveLength(1);
    expect(await stores[0].values.get('once')).toBe(`${told.indexOf(true)}`);
  });

  test.each([0.0105, 0, -1])(
    'a value of %s seconds runs out, and can be added again',
    async (seconds) => {
      const [{ values }] = await openTwo();
      await values.set(`brief ${seconds}`, 'old', seconds);
      await eventually(async () => (await values.get(`brief ${seconds}`)) === undefined);
      expect(await values.add(`brief ${seconds}`, 'new', 60)).toBe(true);
    },
  );

  test('counts the requests of each key within a minute', async () => {
    const [store] = await openTwo();
    const answers = await Promise.all(['a', 'a', 'b', 'a'].map(store.countRequest));
    expect(answers.map(({ count }) => count)).toEqual([1, 2, 1, 3]);
    for (const { msLeft } of answers) expect(msLeft > 0 && msLeft <= 60_000).toBe(true);
  });

  test('a wait for a lock can be given up, and its work never runs', async () => {
    const [one, two] = await openTwo();
    let hasRun = false;
    await one.locks.hold('a', async () => {
      const waiting = two.locks.hold('a', async () => (hasRun = true), AbortSignal.timeout(30));
      await expect(waiting).rejects.toThrow();
    });
    expect(await two.locks.hold('a', async () => hasRun)).toBe(false);
  });

  test("a caller's journal is the same on every replica, and no other caller's", async () => {
    const [one, two] = await openTwo();
    for (const [at, caller] of ODD_TEXTS.entries())
      await one.journalOf(caller, cipher).begin(header(`c${at}`));
    for (const [at, caller] of ODD_TEXTS.entries())
      expect(await idsOf(two.journalOf(caller, cipher))).toEqual([`c${at}`]);
    await two.journalOf('A', cipher).append('c1', INTENT);
    expect(await two.journalOf('A', cipher).read('c1')).toBeUndefined();
    expect(await two.journalOf('a', cipher).read('c1')).toEqual({
      header: header('c1'),
      events: [],
      isOpen: true,
    });
    await one.journalOf('a', cipher).append('c1', { event: 'ended', steps: 0 });
    expect((await two.journalOf('a', cipher).read('c1')).isOpen).toBeUndefined();
  });

  /** Writes a text as it is, as a release did that had no cipher. */
  async function storePlain(store, caller, text) {
    const { header: head } = readChange(text);
    const parts = [text, ''];
    const journal = store.journalOf(caller, { seal: () => parts.shift() });
    await journal.begin(head);
    await journal.append(head.id, { event: 'ended', steps: 0 });
    return head.id;
  }
  async function textsIn(store) {
    const texts = [];
    await store.rewriteJournals((text) => (texts.push(text), text));
    return texts.join('\n');
  }

  test.each([1, 2, 3])(
    'a plain journal of version %i is encrypted whole, and follows a new secret',
    async (version) => {
      const [one, two] = await openTwo();
      const text = readFileSync(`test/stored/journal-v${version}.jsonl`, 'utf8');
      const caller = crypto.randomUUID();
      const id = await storePlain(one, caller, text);
      const readWith = (...secrets) => two.journalOf(caller, journalCipher(secrets)).read(id);
      expect(await textsIn(two)).toContain(text);
      expect(await readWith('old')).toEqual(readChange(text));

      await one.rewriteJournals(journalCipher(['old']).reseal);
      expect(await textsIn(two)).not.toContain('"event"');
      expect([await readWith('old'), await readWith('new')]).toEqual([readChange(text), undefined]);

      // A start with the wrong secret spoils nothing.
      await one.rewriteJournals(journalCipher(['wrong']).reseal);
      await one.rewriteJournals(journalCipher(['new', 'old']).reseal);
      expect([await readWith('new'), await readWith('old')]).toEqual([readChange(text), undefined]);
    },
  );

  test('a change that is being written is left for later', async () => {
    const [one, two] = await openTwo();
    const journal = one.journalOf(crypto.randomUUID(), journalCipher(['before']));
    await journal.begin(header('a'));
    expect(await two.rewriteJournals(journalCipher(['after', 'before']).reseal)).toBe(false);
    await journal.append('a', INTENT);
    expect((await journal.read('a')).events).toEqual([INTENT]);
  });

  test('a value of version 1, as a JOSE library wrote it, opens', async () => {
    const [one, two] = await openTwo();
    const text = JSON.stringify({ version: 1, key: 'sign-in a', value: 'Олена' });
    const sealed = await new CompactEncrypt(new TextEncoder().encode(text))
      .setProtectedHeader({ alg: 'dir', enc: 'A256GCM' })
      .encrypt(Uint8Array.from(deriveKey('s', 'values')));
    await one.values.set(deriveKey('s', 'name sign-in a').toString('base64url'), sealed, 60);
    expect(await new SealedValues(two, ['s']).get('sign-in a')).toBe('Олена');
  });

  test('values follow a new secret, with the time that they have left', async () => {
    const [one, two] = await openTwo();
    const [old, both, next] = [['old'], ['next', 'old'], ['next']].map(
      (secrets, at) => new SealedValues(at === 0 ? one : two, secrets),
    );
    for (const key of ['kept', 'ended', 'changed']) await old.set(key, 'Олена', 500);
    await both.remove('ended');
    await both.set('changed', 'Іван', 500);
    expect([await both.get('kept'), await both.add('kept', 'x', 5)]).toEqual(['Олена', false]);
    await both.reseal();
    const all = (values) => Promise.all(['kept', 'ended', 'changed'].map((key) => values.get(key)));
    expect(await all(next)).toEqual(['Олена', undefined, 'Іван']);
    expect(await all(old)).toEqual([undefined, undefined, undefined]);
    for await (const { seconds } of one.everyValue()) expect(seconds).toBeLessThanOrEqual(501);
  });
});

describe('the team folder', () => {
  const pathsIn = (home) => readdirSync(home, { recursive: true }).map((name) => join(home, name));
  const filesIn = (home) => pathsIn(home).filter((path) => statSync(path).isFile());

  (process.platform === 'win32' ? test.skip : test)(
    'is private, and names no key or caller',
    async () => {
      const home = folder();
      const store = openHome(home);
      await store.values.set('secret', 'v', 60);
      await store.journalOf('secret', cipher).begin(header('a'));
      expect(readdirSync(home)).toEqual(['team']);
      expect(
        pathsIn(home)
          .map((path) => statSync(path).mode & 0o777)
          .filter((mode) => mode & 0o077),
      ).toEqual([]);
      expect(
        filesIn(home)
          .map((path) => path + readFileSync(path))
          .join(),
      ).not.toContain('secret');
    },
  );

  test('is swept of expired values, old drafts and the journals of callers who left', async () => {
    const home = folder();
    const store = openHome(home);
    await store.values.set('kept', 'v', 1e9);
    await store.values.set('expired', 'v', 0);
    await store.journalOf('left', cipher).begin(header('a'));
    writeFileSync(join(home, 'team', 'values', 'draft'), '');
    for (const path of pathsIn(home)) utimesSync(path, 1e9, 1e9);
    await store.journalOf('here', cipher).begin(header('b'));
    await homeTeamStore(home).close();
    expect(readdirSync(join(home, 'team', 'values'))).toHaveLength(1);
    expect(readdirSync(join(home, 'team', 'journals'))).toHaveLength(1);
    expect(await store.values.get('kept')).toBe('v');
    expect(await idsOf(store.journalOf('here', cipher))).toEqual(['b']);
  });

  test('a damaged value is reported without its text, and never taken for absent', async () => {
    const home = folder();
    const { values } = openHome(home);
    await values.set('a', 'v', 60);
    writeFileSync(filesIn(home)[0], 'secret');
    for (const attempt of [() => values.get('a'), () => values.add('a', 'w', 60)])
      await expect(attempt()).rejects.toThrow(
        /json cannot be used: it is damaged, or a newer release wrote it\.$/,
      );
  });
});

describeRedis('Redis', () => {
  async function ownServer(options) {
    const server = await startRedis(options);
    endings.push(server.stop);
    return server;
  }

  function clientOf(url) {
    const client = new Redis(url).on('error', () => undefined);
    endings.unshift(() => client.disconnect());
    return client;
  }

  const failureOf = (promise) =>
    promise.then(
      () => undefined,
      (error) => error,
    );

  async function expectRefusal(url, pattern, limits = {}) {
    const error = await failureOf(redis.open({ url, ...limits }));
    expect(error).toMatchObject({
      code: 'invalid_setting',
      message: expect.stringMatching(pattern),
    });
    expect(error.message).toContain('SUPPA_REDIS_URL');
    expect(`${error.stack} ${error.next} ${error.cause}`).not.toMatch(/hunter/);
  }

  test('every key has the prefix and expires, and requests are counted across replicas', async () => {
    const [one, two] = [await redis.open(), await redis.open()];
    const client = clientOf(redis.url());
    await client.flushall();
    await one.values.set('secret', 'v', 60);
    await one.countRequest('secret');
    expect((await two.countRequest('secret')).count).toBe(2);
    await one.journalOf('secret', cipher).begin(header('a'));
    await one.journalOf('secret', cipher).append('a', INTENT);
    await one.journalOf('secret', cipher).append('unknown', INTENT);
    await one.locks.hold('secret', async () => {
      const keys = (await client.keys('*')).sort();
      expect(keys.map((key) => key.replace(/[0-9a-f]{64}/, '#'))).toEqual(
        [
          'journal:#',
          'journal:#:change:a',
          'journal:#:open:a',
          'mutex:#',
          'requests:#',
          'value:#',
        ].map((key) => `suppa-mcp:1:${key}`),
      );
      for (const key of keys) expect(await client.pttl(key)).toBeGreaterThan(0);
    });
  });

  test.each([
    'hunter',
    'http://:hunter@127.0.0.1:9',
    'redis://:hun/hunter@127.0.0.1:9',
    'redis://127.0.0.1:9/hunter@x',
    'redis://127.0.0.1:9#hunter@x',
    'redis://:hunter%@127.0.0.1:9',
  ])('%s is refused as no URL of Redis', (url) => expectRefusal(url, /is not a Redis URL/));

  test('a start fails on a silent server and on none', async () => {
    const silent = createServer((socket) => socket.resume()).listen(0, '127.0.0.1');
    await once(silent, 'listening');
    const url = `redis://:hunter@127.0.0.1:${silent.address().port}`;
    await expectRefusal(url, /timed out|ETIMEDOUT/, { timeoutMs: 50 });
    await once(silent.close(), 'close');
    await expectRefusal(url, /ECONNREFUSED/);
  });

  test('a start checks the password, the database and the policy of eviction', async () => {
    const settings = [
      '--requirepass',
      'hunter/@ї',
      '--maxmemory',
      '50mb',
      '--maxmemory-policy',
      'volatile-lru',
    ];
    const { port } = await ownServer({ settings });
    const url = `redis://:${encodeURIComponent('hunter/@ї')}@127.0.0.1:${port}`;
    await expectRefusal(`redis://:hunter@127.0.0.1:${port}`, /WRONGPASS/);
    await expectRefusal(`redis://127.0.0.1:${port}`, /NOAUTH/);
    await expectRefusal(`${url}/99`, /out of range/);
    const logger = new MemoryLogger('warn');
    await redis.open({ url: `${url}/2`, logger });
    expect(logger.lines).toEqual([expect.stringContaining('noeviction')]);
  });

  test('while it is away everything fails, and afterwards nothing is sent late or taken for kept', async () => {
    const server = await ownServer();
    const logger = new MemoryLogger('info');
    const store = await redis.open({ url: server.url, logger, leaseMs: 40 });
    const journal = store.journalOf('a', cipher);
    await journal.begin(header('a'));
    const held = await store.locks.hold('held', async () => {
      await server.stop();
      for (const attempt of [
        () => store.values.get('a'),
        () => store.values.set('late', 'v', 60),
        () => store.values.add('late', 'v', 60),
        () => store.values.remove('a'),
        () => store.countRequest('a'),
        () => store.locks.hold('a', async () => 1, new AbortController().signal),
        () => journal.begin(header('b')),
        () => journal.append('a', INTENT),
        () => journal.read('a'),
        () => idsOf(journal),
      ])
        await expect(attempt()).rejects.toMatchObject({
          code: 'unreachable',
          message: expect.stringContaining('SUPPA_REDIS_URL'),
        });
      await ownServer({ port: server.port });
      await eventually(() =>
        logger.lines.some((line) => line.includes('ran out while it was held')),
      );
      return 'done';
    });
    expect(held).toBe('done');
    expect(logger.lines.join('\n')).toMatch(/is away[^]*is back/);
    expect(await store.values.get('late')).toBeUndefined();
    await expect(journal.append('a', INTENT)).rejects.toThrow('has lost the journal of change a');
  });

  test('a server that stops answering fails a command, and is used again when it answers', async () => {
    const server = await ownServer();
    const { values } = await redis.open({ url: server.url, timeoutMs: 400 });
    process.kill(server.pid, 'SIGSTOP');
    await expect(values.get('a')).rejects.toThrow('timed out');
    process.kill(server.pid, 'SIGCONT');
    await eventually(async () => !(await failureOf(values.set('a', 'v', 60))));
    expect(await values.get('a')).toBe('v');
  });

  test('a full server refuses a journal entry', async () => {
    const server = await ownServer();
    const journal = (await redis.open({ url: server.url })).journalOf('a', cipher);
    await journal.begin(header('a'));
    await clientOf(server.url).config('SET', 'maxmemory', '1');
    await expect(journal.append('a', INTENT)).rejects.toThrow('OOM');
    await expect(journal.begin(header('b'))).rejects.toThrow('OOM');
  });

  test('a lock and an open change last while their replica lives, and end when it is killed', async () => {
    const leaseMs = 800;
    const outfile = join(folder(), 'replica.cjs');
    const contents = `
      import { REDIS_LIMITS, redisTeamStore } from './src/adapters/driven/redis/redis-team-store.js';
      import { journalCipher } from './src/adapters/driving/oauth/journal-cipher.js';
      const cipher = journalCipher(['a secret']);
      redisTeamStore('${redis.url()}', console, { ...REDIS_LIMITS, leaseMs: ${leaseMs} }).then((store) =>
        store.locks.hold('row', async () => {
          await store.journalOf('killed', cipher).begin(${JSON.stringify(header('a'))});
          await store.journalOf('killed', cipher).append('a', ${JSON.stringify(INTENT)});
          await new Promise(() => console.log('holding'));
        }));`;
    buildSync({ stdin: { contents, resolveDir: '.' }, outfile, bundle: true, platform: 'node' });
    const child = spawn(process.execPath, [outfile], { stdio: ['ignore', 'pipe', 'inherit'] });
    endings.push(() => child.kill('SIGKILL'));
    await once(child.stdout, 'data');
    const { locks, journalOf } = await redis.open();
    const read = () => journalOf('killed', cipher).read('a');

    await expect(locks.hold('row', read, AbortSignal.timeout(leaseMs * 1.5))).rejects.toMatchObject(
      { name: 'TimeoutError' },
    );
    expect((await read()).isOpen).toBe(true);

    child.kill('SIGKILL');
    await locks.hold('row', () => eventually(async () => !(await read()).isOpen));
    expect(await read()).toEqual({ header: header('a'), events: [INTENT] });
  });
});
