import { describe, expect, test } from '@jest/globals';
import { isFree } from '../../src/adapters/driven/sign-in-page/localhost.js';
import { LoopbackSignIn } from '../../src/adapters/driven/sign-in-page/loopback-sign-in.js';
import { until } from '../../test/support/programs.js';
import { paste } from '../../test/support/sign-in.js';

const request = {
  tenant: { alias: 't', origin: 'http://127.0.0.1:9' },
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

  test('a token that came in time is still checked, and an unused link gives its port back', async () => {
    const check = slowCheck();
    const late = await make(1).open({ ...request, ...check });
    const inTime = paste(late.url, 'abc');
    await check.started;
    const unused = await make(1).open(request);
    await expect(unused.finished(undefined)).rejects.toThrow('not finished in');
    expect(await isFree(Number(new URL(unused.url).port))).toBe(true);
    check.end('Ann');
    expect((await inTime).page).toContain('You can close this tab.');
    expect(await late.finished(undefined)).toBe('Ann');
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

  test('a sign-in holds its port while it is open, and gives it back when it is over', async () => {
    const first = await make().open(request);
    const { port } = new URL(first.url);
    const other = make(60, Number(port));
    expect((await other.open(request)).notes).toEqual([expect.stringContaining('is taken')]);
    await paste(first.url, 'abc');
    await until(() => isFree(Number(port)));
    expect(await other.examine()).toMatchObject([{ status: 'ok' }]);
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
