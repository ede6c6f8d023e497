// Runs the specs that own the committed pact and route-users.ts, and lets them rewrite both.
import { execSync } from 'node:child_process';

execSync('npm run -s jest -- contracts/pact/consumer contracts/route-users', {
  stdio: 'inherit',
  env: { ...process.env, UPDATE_CONTRACTS: '1' },
});
