import { describe, expect, test } from '@jest/globals';
import { LoopbackSignIn } from '../../src/adapters/driven/sign-in-page/loopback-sign-in.js';
import { paste } from '../../test/support/sign-in.js';

const request = {
  tenant: { alias: 't', origin: 'http://127.0.0.1:9' },
  providerUrl: () => 'http://127.0.0.1:9/',
  accept: async ({ accessToken }) => `owner of ${accessToken}`,
};
const make = (lifetimeSeconds = 60) =>
  new LoopbackSignIn({ port: 0, lifetimeSeconds, opensBrowser: false });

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
