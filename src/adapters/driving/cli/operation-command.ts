import type { Operation } from '../../../domain/core/call/define-operation.js';
import { exampleOf, slotsOf } from './positionals.js';
import { operationFlags, runOperation, type OpenCore } from './run-operation.js';
import { SuppaCommand, type Runnable } from './suppa-command.js';

/** An operation as oclif's help, completion and plugins see it. */
export function operationCommand(operation: Operation, openCore: OpenCore): Runnable {
  const [summary, ...more] = operation.summary.split(/(?<=\.) /);
  return class extends SuppaCommand {
    static override summary = summary;
    static override description = more.join(' ');
    static override usage = `<%= command.id %> ${slotsOf(operation)}`;
    static override aliases = operation.commandAliases ?? [];
    static override flags = operationFlags(operation);
    static override examples = [exampleOf(operation)];
    // Otherwise oclif takes the values after a plugin's command for more of its name.
    static override strict = false;
    static toolset = operation.toolset;

    run(): Promise<void> {
      return runOperation(operation, [this.id ?? '', ...this.argv], this.io, openCore);
    }
  };
}
