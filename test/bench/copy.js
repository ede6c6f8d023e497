import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import { withRig } from './rig.js';

const ROWS = 100_000;

async function seed({ SUPPA_BASE_URL: url, SUPPA_API_KEY: token }) {
  for (let start = 0; start < ROWS; start += 500) {
    const fields = Array.from({ length: 500 }, (_, at) => ({
      code: `B-${start + at}`,
      title: `Постачання обладнання, партія ${start + at}`,
      amount: 1000.5 + at,
      company: { id: 1 + (at % 3) },
    }));
    const reply = await fetch(`${url}/api/core/data/Deals/insert`, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: JSON.stringify({ fields }),
    });
    const text = await reply.text();
    if (!reply.ok) throw new Error(text);
  }
}

function signIn({ SUPPA_BASE_URL: url, SUPPA_API_KEY: token }, env) {
  execFileSync(
    process.execPath,
    [resolve('bin/suppa.js'), 'login', '--tenant', url, '--with-token'],
    { env, input: token },
  );
}

export const measure = () =>
  withRig(['--rows', '1'], (staging) =>
    withRig(['--rows', '1'], async ({ env, suppa }) => {
      await seed(staging.env);
      Object.assign(env, { SUPPA_CREDENTIAL_STORE: 'file' });
      signIn(staging.env, env);
      const { value, seconds, peakMb } = await suppa(
        'copy-records',
        ...['--tenant', env.SUPPA_BASE_URL, '--source', staging.env.SUPPA_BASE_URL],
        ...['--entity-names', 'Deals', '--no-dry-run'],
      );
      if (value.entities[0].created !== ROWS) throw new Error('Rows were lost.');
      return [
        { figure: 'Seconds, copy of 100,000 rows', value: seconds },
        { figure: 'Peak MB, copy of 100,000 rows', value: peakMb, atMost: 200 },
      ];
    }),
  );
