import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from '@jest/globals';
import { PactV3, SpecificationVersion } from '@pact-foundation/pact';
import { ROUTES } from '../../src/adapters/driven/suppa-http/routes.js';
import { useFolders } from '../../test/support/programs.js';
import { expectCommitted } from '../committed.js';
import { openTenant } from '../open-tenant.js';
import { routeOf } from '../route-of.js';
import { SPECS } from './interactions.js';
import { PACT_PATH, PARTIES } from './pact-file.js';

const dir = useFolders()();
const exchanges = SPECS.flatMap((spec) => spec.exchanges);
const HEADERS = { 'x-current-language': 'en', 'x-timezone': 'Europe/Kyiv', 'x-view-mode': 'view' };

const PACT_MISSED_IT = /The following request was expected but not received/;

async function check(spec, retries = 2) {
  const pact = new PactV3({
    ...PARTIES,
    dir,
    spec: SpecificationVersion.SPECIFICATION_VERSION_V4,
    logLevel: 'error',
  });
  for (const { description, state, request, reply, status = 200 } of spec.exchanges) {
    pact
      .given(state)
      .uponReceiving(description)
      .withRequest({ ...request, headers: { ...HEADERS, ...request.headers } })
      .willRespondWith({ status, body: reply });
  }
  let wasAnswered = false;
  try {
    await pact.executeTest(async ({ url }) => {
      await spec.drive(await openTenant(url, 'placeholder'));
      wasAnswered = true;
    });
  } catch (error) {
    // On a busy machine Pact's mock server now and then misses a request that it has just answered.
    if (!wasAnswered || !PACT_MISSED_IT.test(error.message) || retries === 0) throw error;
    await check(spec, retries - 1);
  }
}

test.each(SPECS.map((spec) => [spec.exchanges[0].description, spec]))('%s', (_name, spec) =>
  check(spec),
);

function writtenPact() {
  const pact = JSON.parse(readFileSync(join(dir, basename(PACT_PATH)), 'utf8'));
  const interactions = exchanges.map(({ description }) => {
    const { response, ...interaction } = pact.interactions.find(
      (one) => one.description === description,
    );
    // The adapter takes any 2xx and any spelling of the content type, and so must the pact.
    const range = { 2: 'success', 3: 'redirect' }[String(response.status)[0]] ?? [400, 401, 403];
    const status = {
      $: { combine: 'AND', matchers: [{ match: 'statusCode', status: range }] },
    };
    const { headers, matchingRules: { header, ...rules } = {}, ...rest } = response;
    return { ...interaction, response: { ...rest, matchingRules: { ...rules, status } } };
  });
  return {
    ...pact,
    interactions,
    metadata: { pactSpecification: pact.metadata.pactSpecification },
  };
}

test('the committed pact is the one that these specs write', () => {
  expectCommitted(PACT_PATH, JSON.stringify(writtenPact(), undefined, 2));
});

test('every entry of the route table has an interaction', () => {
  const { interactions } = JSON.parse(readFileSync(PACT_PATH, 'utf8'));
  const covered = interactions.map(({ request }) => routeOf(request.method, request.path).name);
  expect(Object.keys(ROUTES).filter((name) => !covered.includes(name))).toEqual([]);
});
