import { execSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const filesIn = (folder) =>
  readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
const sources = ['package.json', 'package-lock.json', ...filesIn('src'), ...filesIn('scripts')];

// An install from git runs this twice. The types are the last thing that a build writes.
if (changedAt('dist/types/index.d.ts') <= Math.max(...sources.map(changedAt))) {
  // `npm install --global <git URL>` brings none of the development dependencies.
  if (!existsSync('node_modules/rolldown')) {
    execSync('npm ci --include=dev --ignore-scripts --global=false --location=project', {
      stdio: [0, 2, 2],
    });
  }
  await import('./build.js');
}
