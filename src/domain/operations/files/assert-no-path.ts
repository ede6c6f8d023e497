import { SuppaError } from '../../base/errors.js';
import { entriesOf, type JsonObject } from '../../base/json.js';
import type { FileContext } from '../../core/call/call-context.js';

/** Where there is no disk it would refuse too, but later, and without saying what works instead. */
export function assertNoPath({ disk }: FileContext, paths: JsonObject, instead: string): void {
  const [name] = entriesOf(paths)[0] ?? [];
  if (!disk.isAbsent || name === undefined) return;
  throw new SuppaError(
    'refused_by_policy',
    `A server that runs with --http neither reads nor saves files, so it takes no ${name}.`,
    `Leave it out. ${instead}`,
  );
}
