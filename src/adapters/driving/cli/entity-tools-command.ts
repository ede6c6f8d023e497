import { Flags } from '@oclif/core';
import type { Json } from '../../../domain/base/json.js';
import { GLOBAL_FLAGS } from './flags.js';
import { printed } from './formats.js';
import type { Io } from './io.js';
import { SuppaCommand, type Runnable } from './suppa-command.js';

const FLAGS = {
  'entity-names': Flags.string({
    aliases: ['entity_names'],
    summary: 'Comma-separated; SUPPA_ENTITY_TOOLS by default',
  }),
  tenant: GLOBAL_FLAGS.tenant,
};

export function entityToolsCommand(
  generate: (io: Io, names: string | undefined, tenant: string | undefined) => Promise<Json>,
): Runnable {
  return class extends SuppaCommand {
    static override summary = 'Build and save the typed tools that SUPPA_ENTITY_TOOLS serves.';
    static override flags = FLAGS;
    static override examples = ['suppa entity-tools --entity-names Deals,Companies'];

    async run(): Promise<void> {
      const { 'entity-names': names, tenant } = await this.readFlags(FLAGS);
      this.io.stdout.write(await printed(this.io, await generate(this.io, names, tenant), {}));
    }
  };
}
