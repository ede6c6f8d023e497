import { messageOf, SuppaError } from '../../../domain/base/errors.js';
import { listSome } from '../../../domain/base/text/quote.js';
import { searchWindow } from '../../../domain/core/read/paging.js';
import { textsOf } from '../../../domain/core/read/titles.js';
import { where } from '../../../domain/platform/filters.js';
import { withTieBreak } from '../../../domain/platform/order.js';
import type { EnumValue, SchemaWrite } from '../../../domain/ports/builder-api.js';
import type { Query, RecordReader } from '../../../domain/ports/records-api.js';
import type { SuppaApi } from '../../../domain/ports/suppa-api.js';
import { enumRows, sendSchemaWrite } from './builder-requests.js';
import type { Channel } from './tenant-client.js';

type EnumWrite = Extract<SchemaWrite, { action: 'add enum values' }>;

const REPEATED_VALUE = 'enums_entityid_value_name_uindex';

async function missingValues(
  records: RecordReader,
  { group, values }: EnumWrite,
): Promise<EnumValue[]> {
  const query: Query = {
    filters: [where('name', '=', group)],
    fields: { value: true },
    order: withTieBreak(),
  };
  const rows = await searchWindow(records, 'Enums', query, { limit: Infinity, offset: 0 });
  const stored = new Set(rows.map(({ value }) => textsOf(value)[0]));
  return values.filter(({ value }) => !stored.has(value));
}

async function sendAndReadBack(
  channel: Channel,
  records: SuppaApi['records'],
  write: EnumWrite,
): Promise<void> {
  await sendSchemaWrite(channel, write);
  const ignored = await missingValues(records, write);
  if (ignored.length === 0) return;
  // The bulk route may answer 201 and store nothing. The vendor's server inserts the rows instead.
  await records.insert('Enums', enumRows({ ...write, values: ignored }), {});
  const missing = await missingValues(records, write);
  if (missing.length === 0) return;
  throw new SuppaError(
    'unconfirmed',
    `The tenant accepted the values, but ${write.group} lacks ${listSome(missing.map(({ value }) => value))}.`,
    "Add them in Suppa's own editor.",
  );
}

export async function addEnumRows(
  channel: Channel,
  records: SuppaApi['records'],
  write: EnumWrite,
): Promise<void> {
  try {
    await sendAndReadBack(channel, records, write);
  } catch (error) {
    if (!messageOf(error).includes(REPEATED_VALUE)) throw error;
    throw new SuppaError('conflict', 'One of these enum values exists already.', 'Leave it out.');
  }
}
