import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createSuppa } from 'suppa-mcp-2';
import { withRig } from './rig.js';

const LATENCY = ['--latency', '20'];
const ONE_AT_A_TIME = 100;
const STAGES = ['lead', 'Виграно', 'Proposal'];
const COMPANIES = ['Карпатська кава', 'Northwind Traders', 'Дніпро Агро'];

const dealNumbered = (at) => ({
  code: `B-${at}`,
  title: `Постачання обладнання, партія ${at}`,
  amount: 1000.5 + at,
  isKey: at % 2 === 0,
  stage: STAGES[at % 3],
  company: COMPANIES[at % 3],
  expectedClose: `${(at % 28) + 1}.${(at % 12) + 1}.2027`,
});

function writeDeals(path, count) {
  const rows = Array.from({ length: count }, (_, at) => Object.values(dealNumbered(at)));
  writeFileSync(
    path,
    [Object.keys(dealNumbered(0)), ...rows].map((row) => row.join(';')).join('\r\n'),
  );
}

async function secondsPerCreate(env) {
  const suppa = createSuppa({ env });
  const create = (at) =>
    suppa.call('create_record', { entity_name: 'Deals', fields_json: dealNumbered(at + 1e6) });
  await create(ONE_AT_A_TIME);
  const start = performance.now();
  for (let at = 0; at < ONE_AT_A_TIME; at += 1) await create(at);
  return (performance.now() - start) / 1000 / ONE_AT_A_TIME;
}

const atSize = (count) =>
  withRig([...LATENCY, '--rows', '1'], async ({ folder, env, suppa }) => {
    const [path, log] = [join(folder, 'deals.csv'), join(folder, 'requests.log')];
    writeDeals(path, count);
    Object.assign(env, { SUPPA_LOG_LEVEL: 'debug', SUPPA_LOG_FILE: log });
    const deals = ['--entity-name', 'Deals'];
    const imported = await suppa(
      'import-records',
      ...deals,
      '--file-path',
      path,
      '--key-fields',
      'code',
      '--no-dry-run',
    );
    const requests = readFileSync(log, 'utf8').match(/(GET|POST) http/g).length;
    const exported = await suppa(
      'export-records',
      ...deals,
      '--output-path',
      join(folder, 'out.csv'),
    );
    if (imported.value.created !== count || exported.value.rows !== count + 1)
      throw new Error('Rows were lost.');
    return { imported, exported, requests, perCreate: await secondsPerCreate(env) };
  });

export async function measure() {
  const [small, large] = [await atSize(10_000), await atSize(100_000)];
  return [
    { figure: 'Requests to import 10,000 rows', value: small.requests, atMost: 100 },
    {
      figure: 'Times faster per row than create_record',
      value: small.perCreate / (small.imported.seconds / 10_000),
      atLeast: 50,
    },
    ...Object.entries({ import: 'imported', export: 'exported' }).flatMap(([name, key]) => [
      { figure: `Seconds, ${name} of 10,000 rows`, value: small[key].seconds },
      {
        figure: `Times as long, ${name} of 100,000 rows`,
        value: large[key].seconds / small[key].seconds,
        atMost: 12,
      },
      { figure: `Peak MB, ${name} of 100,000 rows`, value: large[key].peakMb, atMost: 200 },
    ]),
  ];
}
