import { expect, test } from '@jest/globals';
import { Hono } from 'hono';
import { consentApp } from '../../../../src/adapters/driven/sign-in-page/consent-app.js';
import { googleButtonFor } from '../../../../src/adapters/driven/sign-in-page/parts/google-button.js';

test('while the store is away, a person gets a page and the log gets the cause', async () => {
  const logged = [];
  const pages = consentApp({
    open: () => Promise.reject(new Error('Redis is away')),
    button: googleButtonFor('http://127.0.0.1:9', undefined),
    logger: { log: (_level, text) => logged.push(text) },
  });
  const reply = await new Hono().route('/consent', pages).request('/consent/1?lang=uk');
  expect(reply.status).toBe(503);
  expect(await reply.text()).toContain('Оновіть цю сторінку');
  expect(logged).toEqual(['Consent: Redis is away']);
});
