#!/usr/bin/env node
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
// oclif's plugins and help need ES modules. An operation needs neither, and starts faster without.
if (!(await require('./lib/load.cjs').loadProgram('cli-main').runOperation())) {
  const oclif = await import('../dist/cli/cli-oclif.js').catch((error) =>
    require('./lib/repair.cjs').giveUp(error),
  );
  await oclif.main(import.meta.url);
}
