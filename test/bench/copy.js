import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import { withRig } from './rig.js';

const ROWS = 100_000;
const SCHEMA = `{version: 1, entities: [
  {name: Depots, titleField: name, fields: [{name: name, type: text}]},
  {name: Rentals, titleField: title, fields: [
    {name: title, type: text}, {name: code, type: text}, {name: amount, type: numeric},
    {name: isPaid, type: boolean}, {name: dueOn, type: date},
    {name: depot, type: many-to-one, target: Depots}]}]}`;

async function insert(env, entity, fields) {
  const reply = await fetch(`${env.SUPPA_BASE_URL}/api/core/data/${entity}/insert`, {
    method: 'POST',
    headers: { authorization: `Bearer ${env.SUPPA_API_KEY}`, 'content-type': 'application/json' },
    body: JSON.stringify({ fields }),
  });
  if (!reply.ok) throw new Error(await reply.text());
  return reply.json();
}

async function seed(env) {
  const depots = await insert(env, 'Depots', [{ name: 'Київ' }, { name: 'Львів' }]);
  for (let start = 0; start < ROWS; start += 250) {
    const rentals = Array.from({ length: 250 }, (_, at) => ({
      title: `Оренда обладнання, партія ${start + at}`,
      code: `R-${start + at}`,
      amount: 1000.5 + at,
      isPaid: at % 2 === 0,
      dueOn: '2027-03-01',
      depot: { id: depots[at % 2].id },
    }));
    await insert(env, 'Rentals', rentals);
  }
}

function signIn({ SUPPA_BASE_URL: url, SUPPA_API_KEY: input }, env) {
  const args = [resolve('bin/suppa.js'), 'login', '--tenant', url, '--with-token'];
  execFileSync(process.execPath, args, { env, input, stdio: 'pipe' });
}

export const measure = () =>
  withRig(['--rows', '1'], (staging) =>
    withRig(['--rows', '1'], async ({ env, suppa }) => {
      for (const run of [staging.suppa, suppa])
        await run('apply-schema', '--content', SCHEMA, '--no-dry-run');
      await seed(staging.env);
      signIn(staging.env, Object.assign(env, { SUPPA_CREDENTIAL_STORE: 'file' }));
      const { value, seconds, peakMb } = await suppa(
        'copy-records',
        ...[
          '--source',
          staging.env.SUPPA_BASE_URL,
          '--entity-names',
          'Rentals,Depots',
          '--no-dry-run',
        ],
      );
      if (value.entities[1].in_target !== ROWS) throw new Error('Rows were lost.');
      return [
        { figure: 'Seconds, copy of 100,000 rows', value: seconds },
        { figure: 'Peak MB, copy of 100,000 rows', value: peakMb, atMost: 200 },
      ];
    }),
  );
