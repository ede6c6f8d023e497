import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { readPaste } from '../../../../src/domain/core/session/pasted-tokens.js';
import { holds } from '../../../support/seeded.js';

const token = fc.oneof(
  fc.stringMatching(/^eyJ[\w-]{8,40}\.[\w-]{8,200}\.[\w-]{8,43}$/),
  fc.stringMatching(/^[\w+/.~-]{20,60}={0,2}$/),
);
const quotes = fc.constantFrom(
  ...['', '""', "''", '``', '“”', '‘’', '«»', '„“'].map((pair) => [pair[0] ?? '', pair[1] ?? '']),
  ['\\"', '\\"'],
  ['"\'', '\'"'],
);
const blank = fc.constantFrom('', ' ', '\r\n', '\t', '\uFEFF', '\u200B', '\u00A0');

const ALONE = [
  (a) => a,
  (a) => `${a};`,
  (a) => `Bearer ${a}`,
  (a) => `Authorization: bearer ${a}`,
  (a) => `accessToken=${a};`,
  (a) => `accessToken: ${a}`,
  (a) => `"access_token": ${a},`,
  (a) => `Cookie: _ga=GA1.2.3; fb_access_token=other; accessToken=${a}; тема=темна`,
  (a) => `lang=uk;accessToken=${a};theme=dark`,
  (a) => `Set-Cookie: accessToken=${a}; Path=/; HttpOnly`,
  (a) => `accessToken\t${a}\tacme.suppa.me\t/\tSession`,
  (a) => `{"accessToken":${a},"refreshToken":null}`,
  (a) => `{"url":"http://localhost","token":${a},"v1_token":"other"}`,
  (a) => `export SUPPA_API_KEY=${a}`,
];

const BOTH = [
  (a, r) => `accessToken=${a}; refreshToken=${r}`,
  (a, r) => `cookie: refreshToken=${r}; lang=uk; accessToken=${a}`,
  (a, r) => `refreshToken=%22${r}%22; accessToken=Bearer%20${a}`,
  (a, r) => `refreshToken ${r} acme.suppa.me / accessToken ${a} acme.suppa.me /`,
  (a, r) => `https://acme.suppa.me/?refresh_token=${r}&access_token=${a}&lang=uk`,
  (a, r) => `curl 'https://x' -H 'authorization: Bearer ${a}' \\\n -b 'refreshToken=${r}'`,
  (a, r) =>
    `curl ^"https://x^" -H ^"Authorization: Bearer old^" -b ^"refreshToken=${r}; accessToken=${a}^"`,
  (a, r) => JSON.stringify({ refreshToken: r, accessToken: a }),
  (a, r) => JSON.stringify(JSON.stringify({ refreshToken: r, accessToken: a })),
  (a, r) => JSON.stringify({ refresh: { token: r }, access: { expiredAt: '', token: a } }, null, 2),
  (a, r) =>
    JSON.stringify([
      { name: 'refreshToken', path: '/', value: r },
      { name: 'accessToken', path: '/', value: a },
    ]),
];

test('a token is found in any wrapping, with quotes inside it or around it', () =>
  holds(
    fc.property(token, quotes, blank, (accessToken, [open, close], space) => {
      for (const wrap of ALONE)
        for (const text of [wrap(open + accessToken + close), open + wrap(accessToken) + close])
          expect([text, readPaste(space + text + space)]).toEqual([text, { accessToken }]);
    }),
    100,
  ));

test('of two tokens, each is taken for what it is', () =>
  holds(
    fc.property(token, token, (accessToken, refreshToken) => {
      fc.pre(accessToken !== refreshToken);
      for (const text of BOTH.map((wrap) => wrap(accessToken, refreshToken)))
        expect([text, readPaste(text)]).toEqual([text, { accessToken, refreshToken }]);
    }),
    100,
  ));

test('a key keeps whatever signs are inside it', () =>
  holds(
    fc.property(fc.stringMatching(/^\w[!-9;-~]{0,40}[\w=]$/), (key) => {
      expect(readPaste(`Bearer "${key}"`).accessToken).toBe(key);
    }),
  ));

test('a JWT is found in a sentence', () => {
  expect(readPaste('Ось мій токен: eyJa.b.c, дякую').accessToken).toBe('eyJa.b.c');
});

test('a token that was broken over lines is joined', () => {
  expect(readPaste('eyJhbGci.eyJh\r\n  Y2Nv.c2ln\nbmF0').accessToken).toBe(
    'eyJhbGci.eyJhY2Nv.c2lnbmF0',
  );
});

test('a JWT is found when it is URL-encoded, or broken over lines inside a cookie', () =>
  holds(
    fc.property(
      fc.stringMatching(/^eyJ[\w-]{20}\.[\w-]{100}\.[\w-]{43}$/),
      fc.integer({ min: 30, max: 80 }),
      fc.constantFrom('\n', '\r\n  ', ' '),
      (accessToken, width, lineEnd) => {
        const broken = accessToken.match(new RegExp(`.{1,${width}}`, 'g')).join(lineEnd);
        for (const text of [
          encodeURIComponent(`"${accessToken}"`),
          encodeURIComponent(`Bearer ${accessToken}`),
          encodeURIComponent(JSON.stringify({ accessToken })),
          `accessToken=${accessToken.replaceAll('.', '%2E')}`,
          `accessToken=${broken}`,
          `lang=uk; accessToken=${broken}; theme=dark`,
        ])
          expect([text, readPaste(text).accessToken]).toEqual([text, accessToken]);
      },
    ),
    100,
  ));

test.each([
  ['', 'no-token'],
  ['""', 'no-token'],
  ['Bearer ', 'no-token'],
  ['accessToken=', 'no-token'],
  ['мій токен', 'no-token'],
  ['copy the accessToken cookie', 'no-token'],
  ['_ga=1; theme=dark', 'no-token'],
  ['{"accessToken":null}', 'no-token'],
  ['refreshToken=abc', 'refresh-only'],
  ['{"refresh":{"token":"abc"}}', 'refresh-only'],
  ['accessToken=abc; accessToken=def', 'several'],
  ['eyJa.b.c\neyJd.e.f', 'several'],
  ['refreshToken: eyJa.b.c', 'refresh-only'],
  ['lang=uk; other_site=eyJa.b.c', 'no-token'],
])('%j signs nobody in: %s', (text, fault) => {
  expect(readPaste(text).fault).toBe(fault);
});

test('a paste past the limit is refused', () => {
  expect(readPaste(`accessToken=abc; ${'x'.repeat(70_000)}`).fault).toBe('too-long');
});
