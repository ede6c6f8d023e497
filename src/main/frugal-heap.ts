import { tables } from '../adapters/driven/tables/tables.js';
import type { Core } from '../domain/core/operation/pipeline.js';
import type { Tables } from '../domain/ports/tables.js';

/** By then the files that most calls need are loaded. */
const CALLS_BEFORE_TUNING = 20;

/**
 * Calls make much garbage and keep little, and with memory to spare V8 lets that pile up. Flags are
 * for our own processes alone, and are set late because no bytecode cache fits after them.
 */
async function setFlags(flags: string): Promise<void> {
  (await import('node:v8')).setFlagsFromString(flags);
}

const COLLECT_EARLY = '--heap-growing-percent=30';

export const frugalTables: Tables = {
  ...tables,
  read: (source) => setFlags(COLLECT_EARLY).then(() => tables.read(source)),
};

/** For a server that stays up all day beside a host. */
export function frugalCore(core: Core): Core {
  let calls = 0;
  return {
    async call(...call) {
      if ((calls += 1) === CALLS_BEFORE_TUNING)
        await setFlags(`${COLLECT_EARLY} --semi-space-growth-factor=1`);
      return core.call(...call);
    },
  };
}
