// Verifies the committed pact against a tenant: `npm run test:staging`.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CannotCheck } from '../../src/adapters/driven/suppa-http/checks/findings.js';
import { SCRATCH } from '../../src/adapters/driven/suppa-http/checks/scratch.js';
import { ROUTE_USERS } from '../../src/adapters/driven/suppa-http/route-users.js';
import { where } from '../../src/domain/platform/filters.js';
import { openTenant } from '../open-tenant.js';
import { routeOf } from '../route-of.js';
import { PACT_PATH, PARTIES } from './pact-file.js';
import { providerStates, Unreachable, USERS_EXIST, V1_ENUM, V1_TENANT } from './states.js';
import { maySend } from './write-guard.js';

const USAGE = `Set SUPPA_STAGING_URL and SUPPA_STAGING_TOKEN to the tenant to verify.
Only reads are verified, unless you add: -- --write --confirm`;

/** The Pact verifier, on a file that holds just this interaction, so that each gets a verdict. */
async function replay(pact, interaction, values, { tenant, token, write, folder }) {
  const { Verifier } = await import('@pact-foundation/pact');
  const path = join(folder, 'one.json');
  writeFileSync(path, JSON.stringify({ ...pact, interactions: [interaction] }));
  return new Verifier({
    provider: PARTIES.provider,
    providerBaseUrl: tenant.origin,
    pactUrls: [path],
    logLevel: 'error',
    stateHandlers: { [interaction.providerStates[0].name]: async () => values },
    requestFilter(request, response, next) {
      if (request.path === '/_pactSetup') return next();
      if (!maySend(request, { write, ownIds: tenant.scratch.ids })) {
        return response.status(418).json({ message: 'Not sent: it is no write to a scratch row.' });
      }
      // The verifier's proxy would send a POST with no body in chunks, which the adapter never does.
      if (interaction.request.method === 'POST' && interaction.request.body === undefined)
        request.headers['content-length'] = '0';
      // Added behind the verifier, which therefore cannot print it.
      request.headers.authorization = `Bearer ${token}`;
      return next();
    },
  }).verifyProvider();
}

/** A pact cannot put a state's ids into a multipart body, so the adapter itself sends this one. */
const uploadByAdapter = (_request, { tenant }) => tenant.scratch.file('scratch.txt', 'Pact');

const OUTSIDE_THE_VERIFIER = { upload: uploadByAdapter };

async function verdictOf(pact, interaction, main) {
  const {
    request,
    providerStates: [{ name: state }],
  } = interaction;
  const route = routeOf(request.method, request.path);
  const run = route.name.startsWith('v1') ? main.v1 : main;
  if (!run) return 'not checked: it needs SUPPA_STAGING_V1_URL and SUPPA_STAGING_V1_TOKEN';
  if (!run.write && (route.writes || ![USERS_EXIST, V1_TENANT, V1_ENUM].includes(state)))
    return 'not checked: it needs --write --confirm';
  let values;
  try {
    values = await providerStates(run.tenant)[state]();
  } catch (error) {
    const cause =
      error instanceof Unreachable || error instanceof CannotCheck ? '' : 'its state failed: ';
    return `not checked: ${cause}${error.message}`;
  }
  const verifying =
    OUTSIDE_THE_VERIFIER[route.name]?.(request, run) ?? replay(pact, interaction, values, run);
  return verifying.then(
    () => 'holds',
    () =>
      `DIFFERS on the route ${route.name}. Affects: ${ROUTE_USERS[route.name].join(', ') || 'verify-tenant'}`,
  );
}

/** The verifier's own inserts and copies are known only by their titles. */
async function cleanUp({ api, scratch }) {
  const query = { fields: {}, filters: [where('title', 'in', ['Pact', 'Pact state'])] };
  for (const { id } of await api.records.search(SCRATCH, query, { limit: 100, offset: 0 }))
    scratch.ids.add(id);
  await scratch.cleanUp();
}

export async function main(args) {
  const { SUPPA_STAGING_URL: url, SUPPA_STAGING_TOKEN: token } = process.env;
  const write = args.toSorted().join(' ') === '--confirm --write';
  if (!url || !token || (args.length > 0 && !write)) {
    console.error(USAGE);
    return 2;
  }
  process.env.PACT_DO_NOT_TRACK = 'true';
  const tenant = await openTenant(url, token);
  // A tenant that is out of reach, or refuses the token, is no verdict on any contract.
  await tenant.api.schema.listEntities().catch((error) => {
    if (['unreachable', 'timeout', 'unauthorized'].includes(error.code)) throw error;
  });

  const pact = JSON.parse(readFileSync(PACT_PATH, 'utf8'));
  const folder = mkdtempSync(join(tmpdir(), 'suppa-pact-'));
  const { SUPPA_STAGING_V1_URL: v1Url, SUPPA_STAGING_V1_TOKEN: v1Token } = process.env;
  const v1 = v1Url &&
    v1Token && { tenant: await openTenant(v1Url, v1Token), token: v1Token, write: false, folder };
  const lines = [];
  try {
    for (const interaction of pact.interactions) {
      const verdict = await verdictOf(pact, interaction, { tenant, token, write, folder, v1 });
      lines.push(`${interaction.description}: ${verdict}`);
    }
  } finally {
    rmSync(folder, { recursive: true });
    if (tenant.scratch.ids.size > 0) await cleanUp(tenant);
  }
  console.log(['', 'Verdicts', ...lines].join('\n'));
  return lines.some((line) => /DIFFERS|its state failed/.test(line)) ? 1 : 0;
}
