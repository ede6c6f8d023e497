import { describe, expect, jest, test } from '@jest/globals';
import { LoopbackSignIn } from '../../src/adapters/driven/sign-in-page/loopback-sign-in.js';
import { paste } from '../../test/support/sign-in.js';

const request = {
  tenant: { alias: 't', origin: 'http://127.0.0.1:9' },
  providerUrl: () => 'http://127.0.0.1:9/',
  accept: async ({ accessToken }) => `owner of ${accessToken}`,
};
const make = (lifetimeSeconds = 60, port = 0) =>
  new LoopbackSignIn({ port, lifetimeSeconds, opensBrowser: false });

const titleAt = async (url, headers = {}) =>
  /<title>(.*)<\/title>/.exec(await (await fetch(url, { headers })).text())[1];

/** A check of a token that lasts until the test ends it. */
function slowCheck() {
  const check = { calls: 0 };
  check.started = new Promise((started) => {
    check.accept = () => {
      check.calls += 1;
      started();
      return new Promise((resolve) => (check.end = resolve));
    };
  });
  return check;
}

describe('SignInPage: loopback', () => {
  test('finishes with what accept gave', async () => {
    const pending = await make().open(request);
    await paste(pending.url, 'abc');
    expect(await pending.finished(undefined)).toBe('owner of abc');
  });

  test("links to a connector's own sign-in, and takes the token that comes back", async () => {
    const providerUrl = (callback, state) => `${callback}?accessToken=abc&state=${state}`;
    const pending = await make().open({ ...request, providerUrl });
    const [, link] = /class="button" href="(.*?)"/.exec(await (await fetch(pending.url)).text());
    expect((await fetch(link.replace(/&.*/, ''))).status).toBe(403);
    await fetch(link.replace('&amp;', '&'));
    expect(await pending.finished(undefined)).toBe('owner of abc');
  });

  test('no address that a person is left at holds a token, even a refused one', async () => {
    const { url } = await make().open({
      ...request,
      accept: () => Promise.reject(new Error('No')),
    });
    for (const state of [new URL(url).searchParams.get('state'), 'wrong']) {
      const reply = await fetch(new URL(`/callback?accessToken=secret&state=${state}`, url));
      expect([reply.ok, reply.url]).toEqual([false, new URL(`/?state=${state}`, url).href]);
    }
    expect(await (await fetch(url)).text()).toContain('could not finish the sign-in');
  });

  test('the same token twice at once is checked once, and both hear that it worked', async () => {
    const check = slowCheck();
    const { url } = await make().open({ ...request, accept: check.accept });
    const clicks = [paste(url, 'abc'), paste(url, 'abc')];
    await check.started;
    await fetch(new URL('/alive', url));
    check.end('Ann');
    const signedIn = { status: 200, page: expect.stringContaining('On t, as Ann') };
    expect([await Promise.all(clicks), check.calls]).toEqual([[signedIn, signedIn], 1]);
  });

  test('a process that runs on says what became of a link, however much later', async () => {
    jest.useFakeTimers({ doNotFake: ['nextTick', 'setImmediate', 'queueMicrotask'] });
    try {
      const check = slowCheck();
      const [unused, late] = [
        await make().open(request),
        await make().open({ ...request, ...check }),
      ];
      const inTime = paste(late.url, 'abc');
      await check.started;
      await jest.advanceTimersByTimeAsync(61_000);
      check.end('Ann');
      expect((await inTime).status).toBe(200);
      await jest.advanceTimersByTimeAsync(61_000);
      expect(await titleAt(late.url)).toBe('You are signed in');
      expect(await titleAt(unused.url)).toBe('This link has expired');
      expect((await paste(unused.url, 'abc')).status).toBe(410);
      expect(await late.finished(undefined)).toBe('Ann');
    } finally {
      jest.useRealTimers();
    }
  });

  test("every other address has a page, in the browser's first language that is ours", async () => {
    const { url } = await make().open(request);
    for (const path of ['/', '/token', '/google', '/done'])
      expect(await titleAt(new URL(path, url))).toBe('Open your sign-in link');
    expect(await titleAt(url.slice(0, -1))).toBe('This link is old or incomplete');
    const inLanguage = (languages) => titleAt(url, { 'accept-language': languages });
    expect(await inLanguage('pl,uk-UA;q=0.9,en;q=0.8')).toBe('Вхід до 127.0.0.1:9');
    expect(await inLanguage('de')).toBe('Sign in to 127.0.0.1:9');
  });

  test('a sign-in that is over gives its port to another, and an open one does not', async () => {
    const first = await make().open(request);
    const { port } = new URL(first.url);
    const other = make(60, Number(port));
    expect((await other.open(request)).notes).toEqual([expect.stringContaining('is taken')]);
    await paste(first.url, 'abc');
    expect(await other.examine()).toMatchObject([{ status: 'ok' }]);
    expect(await titleAt(first.url)).toBe('You are signed in');
    const second = await other.open(request);
    expect([new URL(second.url).port, second.notes]).toEqual([port, []]);
  });

  test('ends at its deadline, on a cancellation, and when another opens', async () => {
    await expect((await make(0.01).open(request)).finished(undefined)).rejects.toThrow(
      'not finished in',
    );
    const page = make();
    const [first, second] = await Promise.all([page.open(request), page.open(request)]);
    await expect(first.finished(undefined)).rejects.toThrow('newer');
    await expect(second.finished(AbortSignal.abort())).rejects.toThrow('cancelled');
    await expect(fetch(second.url)).rejects.toThrow();
  });
});
