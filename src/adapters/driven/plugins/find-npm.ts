import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import which from 'which';
import { SuppaError } from '../../../domain/base/errors.js';

/**
 * The npm on PATH. The build hands this to oclif's plugin installer in place of `which`, since the
 * installer runs `C:\Program Files\nodejs\npm.cmd` through a shell without quotes, but quotes a script.
 */
export default async function findNpm(): Promise<string> {
  const command = await which('npm', { nothrow: true });
  if (command === null)
    throw new SuppaError(
      'invalid_setting',
      'Plugins are installed and removed by npm, and there is no npm on PATH.',
      'Install npm, which comes with Node, or use `suppa plugins link <folder> --no-install`.',
    );
  const script = join(dirname(command), 'node_modules/npm/bin/npm-cli.js');
  return existsSync(script) ? script : command;
}
