import { join } from 'node:path';
import { withRig } from './rig.js';

const atLatency = (...flags) => ['--latency', '80', ...flags.map(String)];

function check(what, found, wanted) {
  if (found !== wanted) throw new Error(`${what} is ${found}, not ${wanted}.`);
}

const atSize = (rows) =>
  withRig(atLatency('--rows', rows), async ({ folder, suppa }) => {
    const exported = await suppa('export-records', 'Deals', join(folder, 'out.csv'));
    const saved = await suppa('create-backup', 'Deals');
    const compared = await suppa('compare-backup', 'latest');
    const counted = await suppa('query', 'select count(*) n from Deals', '--backup', 'latest');
    check('The rows in the backup', counted.value[0].n, rows);
    check('The comparison', compared.value.identical, true);
    return { exported, saved, compared };
  });

const ofEmptyEntities = () =>
  withRig(atLatency('--rows', 1, '--entities', 334), async ({ suppa }) => {
    const [first, second] = [await suppa('create-backup'), await suppa('create-backup')];
    if (first.value.entities < 324 || first.value.files === 0) throw new Error('It lacks a part.');
    const checked = await suppa(
      'check-tenant',
      '--checks',
      'deleted_links,empty_required,duplicates,unused_fields,no_title,public',
    );
    if (checked.value.entities < 300) throw new Error('The check-up lacks entities.');
    return [
      { figure: 'Seconds, a check-up of 300 entities', value: checked.seconds, atMost: 60 },
      { figure: 'Seconds, a backup with 300 empty entities', value: first.seconds, atMost: 15 },
      {
        figure: 'Files that a second backup fetches',
        value: second.value.files_fetched,
        atMost: 0,
      },
    ];
  });

export async function measure() {
  const [small, large] = [await atSize(10_000), await atSize(100_000)];
  const jobs = [
    ['A backup', 'saved', 1.5],
    ['A comparison', 'compared', 2],
  ];
  return [
    { figure: 'Seconds, an export of 100,000 rows', value: large.exported.seconds },
    ...jobs.flatMap(([name, key, atMost]) => [
      {
        figure: `${name} of them, as a multiple of that`,
        value: large[key].seconds / large.exported.seconds,
        atMost,
      },
      { figure: '  peak MB', value: large[key].peakMb, atMost: 250 },
      {
        figure: '  as a multiple of the peak for 10,000',
        value: large[key].peakMb / small[key].peakMb,
        atMost: 2,
      },
    ]),
    ...(await ofEmptyEntities()),
  ];
}
