import { tables } from '../adapters/driven/tables/tables.js';
import type { Tables } from '../domain/ports/tables.js';

/**
 * An import makes much garbage and keeps little, and with memory to spare V8 lets that pile up to
 * four times what is kept. The flag is for our own processes alone, and is set late because it
 * makes Node's own modules load slower.
 */
export const frugalTables: Tables = {
  ...tables,
  async read(source) {
    (await import('node:v8')).setFlagsFromString('--heap-growing-percent=30');
    return tables.read(source);
  },
};
