import { invalidArgument } from '../../base/errors.js';
import { jsonObject, someText } from '../../core/call/argument-types.js';
import type { Arguments } from '../../core/call/define-operation.js';

export const sqlText = someText.max(100_000);

/** What a statement may read beside the tenant's whole tables. */
export const sqlSources = {
  files_json: jsonObject.optional().meta({
    description: 'Files as tables: {"bank":"statement.csv"}, or {"bank":{file_id|content,sheet}}',
    sharedDescription:
      'Files as tables: {"bank":{"content":"CSV text"}}, or {"bank":{"file_id":7}}',
  }),
  scope_json: jsonObject.optional().describe('{"Deals":[filters]} reads only those rows'),
};

export type SqlSources = Arguments<typeof sqlSources>;

export function assertNoSources({ files_json, scope_json }: SqlSources): void {
  if (files_json ?? scope_json)
    throw invalidArgument(
      'files_json and scope_json serve only sql.',
      'Give sql, or leave them out.',
    );
}
