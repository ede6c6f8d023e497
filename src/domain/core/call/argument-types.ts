import * as z from 'zod';
import { isJsonObject, type Json, type JsonObject } from '../../base/json.js';
import { DELETED_SCOPES } from '../../ports/records-api.js';

export const recordId = z.int().positive();

export const recordIds = z.array(recordId).min(1).max(1000);

export const someText = z.string().regex(/\S/, 'must not be blank');

/** Long enough for any name, and short enough to search for. */
export const shortText = someText.max(500);

export const entityName = z
  .string()
  .trim()
  .regex(/^[\p{L}\p{N}_]{1,100}$/u, 'must be letters, digits and underscores');

export const flag = (description: string): z.ZodOptional<z.ZodBoolean> =>
  z.boolean().optional().describe(description);

/** For `*_json` arguments, which the pipeline has already checked to be JSON. */
export const jsonValue = z.custom<Json>();

export const jsonObject = z.custom<JsonObject>(
  (value) => isJsonObject(jsonValue.parse(value)),
  'must be a JSON object',
);

export const deletedScope = z
  .enum(DELETED_SCOPES)
  .default('active')
  .describe('Live rows, soft-deleted ones, or both');

type Paging = { limit: z.ZodDefault<z.ZodInt>; offset: z.ZodDefault<z.ZodInt> };

export function paging(defaultLimit = 20): Paging {
  return {
    limit: z.int().positive().default(defaultLimit),
    offset: z.int().nonnegative().default(0),
  };
}

export const tenantName = shortText.describe('Alias, host or URL');

export const localPath = someText.max(4096).meta({ listedOn: 'local' });

export const localPaths = z
  .array(localPath)
  .min(1)
  .max(100)
  .meta({ repeatable: true, listedOn: 'local', description: 'Path of a file on this machine' });

export const overwrite = flag('Replace the file at output_path').meta({ listedOn: 'local' });

export const entityNames = z.array(shortText).min(1).max(1000).optional();

export const legacyId = z.string().regex(/^[\w-]{1,100}$/, 'must be a UUID or a name');
