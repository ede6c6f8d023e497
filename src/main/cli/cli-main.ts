import '../plain-zod.js';
import { hyphenated } from '../../adapters/driving/cli/flags.js';
import type { Io } from '../../adapters/driving/cli/io.js';
import { reportFailure } from '../../adapters/driving/cli/report.js';
import { runOperation } from '../../adapters/driving/cli/run-operation.js';
import { operationOf, type ListedTool } from '../../adapters/driving/mcp/listed-tool.js';
import { loadOperations } from '../../domain/catalog-loader.js';
import type { Operation } from '../../domain/core/call/define-operation.js';
import { openCore } from './command-core.js';

function asksForHelp(argv: string[]): boolean {
  const first = argv.find((word) => ['--help', '-h', '--'].includes(word));
  return first !== undefined && first !== '--';
}

async function builtInOperation(id: string, listing: ListedTool[]): Promise<Operation | undefined> {
  const listed = listing.find(
    ({ tool, commandAliases }) =>
      hyphenated(operationOf(tool.name)) === id || commandAliases?.includes(id),
  );
  if (!listed) return undefined;
  return (await loadOperations(listed.toolset)).find(
    ({ name }) => name === operationOf(listed.tool.name),
  );
}

/** A built-in command needs none of oclif's table, help or plugins, and starts faster without. */
export async function runCommand(argv: string[], listing: ListedTool[], io: Io): Promise<void> {
  const isHelp = asksForHelp(argv);
  const operation = isHelp ? undefined : await builtInOperation(argv[0] ?? '', listing);
  if (operation)
    return runOperation(operation, argv, io, openCore).catch((error: unknown) =>
      reportFailure(io, error),
    );
  const { runOwnCommand, runWithOclif } = await import('./cli-oclif.js');
  if (isHelp || !(await runOwnCommand(argv, io))) await runWithOclif(argv);
}

export function main(listing: ListedTool[]): Promise<void> {
  // A reader such as `head` may close the pipe early, which is no failure.
  process.stdout.on('error', () => process.exit());
  return runCommand(process.argv.slice(2), listing, process);
}
