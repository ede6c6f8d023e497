import { Args, Flags } from '@oclif/core';
import { invalidArgument } from '../../../domain/base/errors.js';
import type { Json } from '../../../domain/base/json.js';
import { quote } from '../../../domain/base/text/quote.js';
import type { Operation } from '../../../domain/core/call/define-operation.js';
import { TOOLSETS } from '../../../domain/core/call/toolsets.js';
import { GLOBAL_FLAGS } from './flags.js';
import { printed } from './formats.js';
import type { Io } from './io.js';
import { runOperation, type OpenCore } from './run-operation.js';
import { SuppaCommand, type Runnable } from './suppa-command.js';

export type ToolSummary = {
  name: string;
  toolset: string;
  effect: string;
  description: string | undefined;
  inputSchema: Json;
};

const LIST_FLAGS = {
  toolset: Flags.string({ summary: 'Only this toolset' }),
  schemas: Flags.boolean({ summary: 'Also the arguments, as JSON Schema' }),
  format: GLOBAL_FLAGS.format,
  pretty: GLOBAL_FLAGS.pretty,
};

export function toolsListCommand(list: (io: Io) => Promise<ToolSummary[]>): Runnable {
  return class extends SuppaCommand {
    static override summary = 'List the tools by the names that an agent knows.';
    static override flags = LIST_FLAGS;
    static override examples = ['suppa tools list --toolset tasks'];

    async run(): Promise<void> {
      const { toolset, schemas, ...layout } = await this.readFlags(LIST_FLAGS);
      const tools = (await list(this.io)).filter(
        (tool) => (toolset ?? tool.toolset) === tool.toolset,
      );
      if (tools.length === 0)
        throw invalidArgument(
          `There is no toolset ${quote(toolset)}.`,
          `Use one of: ${TOOLSETS.join(', ')}.`,
        );
      this.io.stdout.write(
        await printed(
          this.io,
          tools.map(({ inputSchema, ...tool }) => (schemas ? { ...tool, inputSchema } : tool)),
          layout,
        ),
      );
    }
  };
}

export function toolsCallCommand(
  operationNamed: (io: Io, tool: string) => Promise<Operation>,
  openCore: OpenCore,
): Runnable {
  return class extends SuppaCommand {
    static override summary = 'Run a tool by its name.';
    static override description = "It takes the values and flags of that tool's command.";
    static override args = {
      tool: Args.string({ required: true }),
      json: Args.string({ description: 'Its arguments, as a JSON object' }),
    };
    static override examples = [
      'suppa tools call suppa_get_task --task-id 1',
      `suppa tools call get_task '{"task_id":1}'`,
    ];

    async run(): Promise<void> {
      const [tool = '-', ...words] = this.argv;
      if (tool.startsWith('-'))
        throw invalidArgument(
          'The name of a tool comes first.',
          'suppa tools list shows the names.',
        );
      const flags = words[0]?.trimStart().startsWith('{') ? ['--args', ...words] : words;
      const operation = await operationNamed(this.io, tool);
      await runOperation(operation, [`tools call ${tool}`, ...flags], this.io, openCore);
    }
  };
}
