import { runCli } from '../adapters/driving/cli/run-cli.js';

/** `launcher` is the URL of a file in the package, from which oclif finds package.json. */
export function main(launcher: string): Promise<void> {
  return runCli(process.argv.slice(2), launcher);
}
