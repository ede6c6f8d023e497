import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createSuppa } from 'suppa-mcp-2';
import { startRecorder } from './recorder.js';
import { withRig } from './rig.js';

const [DEALS, PAGES, UPDATED, IMPORTED, COLD_CALLS] = [100_000, 2000, 1000, 3000, 200];
const TENANT = { latency: 80, entities: 300, rows: DEALS, users: 5000, pages: PAGES };
const FLAGS = Object.entries(TENANT).flatMap(([name, value]) => [`--${name}`, String(value)]);
const OF_DEALS = ['--entity-name', 'Deals'];

function check(what, found, wanted) {
  if (found !== wanted) throw new Error(`${what} is ${found}, not ${wanted}.`);
}

async function scans({ folder, suppa }) {
  const sum = await suppa('aggregate-records', ...OF_DEALS, '--metrics', 'sum:amount');
  check('The count', sum.value[0].count, DEALS);
  const saved = await suppa(
    'export-records',
    ...OF_DEALS,
    '--output-path',
    join(folder, 'out.csv'),
  );
  check('The rows exported', saved.value.rows, DEALS);
  const joined = await suppa(
    'query',
    'select name, count(*) as deals, sum(amount) from Deals left join Companies c on c.id = company group by name',
  );
  check(
    'The deals joined',
    joined.value.reduce((all, { deals }) => all + deals, 0),
    DEALS,
  );
  return [
    {
      figure: 'A grouped join of them, as a multiple of the sum',
      value: joined.seconds / sum.seconds,
      atMost: 1.75,
    },
    { figure: '  peak MB', value: joined.peakMb, atMost: 300 },
    { figure: 'Seconds, a sum over 100,000 rows', value: sum.seconds, atMost: 5 },
    { figure: 'Seconds, their export', value: saved.seconds, atMost: 7 },
    { figure: '  peak MB', value: saved.peakMb, atMost: 200 },
  ];
}

async function search({ folder, env, suppa }) {
  const log = join(folder, 'requests.log');
  Object.assign(env, { SUPPA_LOG_LEVEL: 'debug', SUPPA_LOG_FILE: log });
  const found = await suppa('search-docs', '--query', `ref${PAGES}`, '--scope', 'pages');
  delete env.SUPPA_LOG_LEVEL;
  delete env.SUPPA_LOG_FILE;
  check('The page found', found.value[0].id, PAGES);
  const requests = readFileSync(log, 'utf8').match(/(GET|POST) http/g).length;
  return [
    { figure: 'Requests, search_docs for a word on the last page', value: requests, atMost: 12 },
    { figure: '  seconds', value: found.seconds },
    { figure: '  peak MB', value: found.peakMb },
  ];
}

async function requestCounts({ env }) {
  const recorder = await startRecorder(env.SUPPA_BASE_URL);
  const suppa = createSuppa({ env: { ...env, SUPPA_BASE_URL: recorder.url } });
  const ofDeals = (name, args) => suppa.call(name, { entity_name: 'Deals', ...args });
  try {
    await Promise.all(
      Array.from({ length: COLD_CALLS }, (_, at) => ofDeals('get_record', { record_id: at + 1 })),
    );
    const reads = recorder.take().filter(({ path }) => path.endsWith('/schema/Deals')).length;
    await ofDeals('aggregate_records', { metrics: 'max:amount' });
    return [
      { figure: 'Requests, a lone maximum', value: recorder.take().length, atMost: 2 },
      { figure: 'Reads of one schema by 200 cold calls', value: reads, atMost: 1 },
    ];
  } finally {
    recorder.close();
  }
}

async function writes({ folder, env, suppa }) {
  env.SUPPA_MAX_BATCH_WRITES = String(IMPORTED);
  const filter = JSON.stringify({ field: 'id', comparator: '<=', value: UPDATED });
  const change = ['--filters-json', filter, '--fields-json', '{"probability":55}', '--confirm'];
  const update = await suppa('update-records', ...OF_DEALS, ...change);
  check('The rows updated', update.value.updated, UPDATED);
  const undo = await suppa('undo', '--confirm');
  check('The rows reverted', undo.value.reverted, UPDATED);

  const path = join(folder, 'deals.csv');
  const lines = Array.from({ length: IMPORTED }, (_, at) => `${at + 1001},56`);
  writeFileSync(path, ['code,probability', ...lines].join('\n'));
  const keyed = ['--file-path', path, '--key-fields', 'code', '--no-dry-run'];
  const imported = await suppa('import-records', ...OF_DEALS, ...keyed);
  check('The rows that the import updated', imported.value.updated, IMPORTED);
  return [
    { figure: 'Seconds, an update of 1,000 rows', value: update.seconds, atMost: 14 },
    { figure: 'Seconds, its undo', value: undo.seconds, atMost: 14 },
    { figure: 'Seconds, an import that updates 3,000 rows', value: imported.seconds, atMost: 40 },
  ];
}

export const measure = () =>
  withRig(FLAGS, async (rig) => {
    const figures = [];
    for (const part of [scans, search, requestCounts, writes]) figures.push(...(await part(rig)));
    return figures;
  });
