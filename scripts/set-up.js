// Lets `npm test` and `npm run demo` work on a fresh clone: installs if need be, then builds.
import { execFileSync, execSync } from 'node:child_process';
import { statSync } from 'node:fs';

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  execSync('npm ci --include=dev --ignore-scripts', { stdio: 'inherit' });
}
execFileSync(process.execPath, ['scripts/build.js', ...process.argv.slice(2)], {
  stdio: 'inherit',
});
