import { ALL_DIALECTS } from '../src/sandbox/dialects.js';
import { useTenant } from '../test/support/harness.js';
import { EVERYDAY_JOBS, everydayAgent } from '../test/support/everyday-jobs.js';

describe.each([[[]], ...ALL_DIALECTS.map((dialect) => [[dialect]]), [['all']]])(
  'in the dialects %j',
  (dialects) => {
    const tenant = useTenant({ dialects });

    test.each(Object.entries(EVERYDAY_JOBS))('%s', async (_name, job) =>
      job(await everydayAgent(tenant)),
    );
  },
);
