import { writeFile } from 'node:fs/promises';
import { Flags } from '@oclif/core';
import { invalidArgument, messageOf } from '../../../domain/base/errors.js';
import type { JsonObject } from '../../../domain/base/json.js';
import {
  anonymousReport,
  type Verification,
  type VerifyOptions,
} from '../../../domain/core/session/tenant-verification.js';
import type { CheckResult } from '../../../domain/ports/tenant-verifier.js';
import { EXIT } from './exit-code.js';
import { GLOBAL_FLAGS } from './flags.js';
import { formatValue, layoutOf } from './formats.js';
import { untilInterrupted } from './interruption.js';
import type { Io } from './io.js';
import { printable } from './printable.js';
import { tell } from './report.js';
import { SuppaCommand, type Runnable } from './suppa-command.js';

const { tenant, format, pretty, confirm } = GLOBAL_FLAGS;

const FLAGS = {
  write: Flags.boolean({ summary: 'With --confirm, also check writes, in a scratch entity' }),
  report: Flags.string({
    summary: "Also save the results in this file, with none of the tenant's data",
    helpValue: 'FILE',
  }),
  tenant,
  format,
  pretty,
  confirm,
};

const LABELS = { holds: 'holds      ', differs: 'DIFFERS    ', not_checked: 'not checked' };

function linesOf({ check, belief, evidence, result, detail, affects }: CheckResult): string[] {
  const more = [detail, affects && `Affects: ${affects.join(', ')}`].filter(Boolean);
  return [
    `${LABELS[result]}  ${check} (${evidence}): ${belief}`,
    ...more.map((line) => `${' '.repeat(15)}${line ?? ''}`),
  ];
}

function asText({ checks, holds, differs, not_checked, tenant: alias }: Verification): string {
  const total = `${alias}: ${holds} hold, ${differs} differ, ${not_checked} not checked.`;
  return `${printable([...checks.flatMap(linesOf), '', total].join('\n'))}\n`;
}

async function saveReport(io: Io, path: string, report: JsonObject): Promise<void> {
  await writeFile(path, `${JSON.stringify(report, undefined, 2)}\n`).catch((error: unknown) => {
    throw invalidArgument(
      `The report was not saved: ${messageOf(error)}`,
      'Give another --report.',
    );
  });
  tell(io, [
    `The report is in ${path}. It holds nothing of the tenant's, and can be sent to the maintainers.`,
  ]);
}

export function verifyTenantCommand(
  verify: (io: Io, options: VerifyOptions) => Promise<Verification>,
  release: string,
): Runnable {
  return class extends SuppaCommand {
    static override summary = 'Check which of our beliefs about the platform hold on a tenant.';
    static override description =
      'It only reads, unless --write --confirm. It exits 1 if any differs.';
    static override examples = ['suppa verify-tenant --tenant acme'];
    static override flags = FLAGS;

    async run(): Promise<void> {
      const flags = await this.readFlags(FLAGS);
      const report = await untilInterrupted((signal) =>
        verify(this.io, {
          tenant: flags.tenant,
          write: flags.write,
          confirm: flags.confirm,
          signal,
        }),
      );
      const layout = layoutOf(this.io, flags);
      const shown = layout.format === 'csv' ? report.checks : report;
      this.io.stdout.write(
        layout.format === 'table' ? asText(report) : await formatValue(shown, layout),
      );
      if (flags.report !== undefined)
        await saveReport(this.io, flags.report, anonymousReport(report, release));
      const held = report.confirmation_required;
      if (held) tell(this.io, [held, 'Nothing was written. Add --confirm to go ahead.']);
      this.io.exitCode = report.passed && !held ? EXIT.done : EXIT.notDone;
    }
  };
}
