import { textAt } from '../json.js';
import type { CallContext } from '../operation/call-context.js';
import type { TenantFile } from '../ports/files-api.js';
import { getRow } from '../query/read-rows.js';

export async function fileById(context: CallContext, id: number): Promise<TenantFile> {
  const row = await getRow(context, 'Files', id, {
    defaults: { fileName: true, filePath: true },
    supporting: true,
  });
  return {
    id,
    fileName: textAt(row, 'fileName') ?? `file-${id}`,
    filePath: textAt(row, 'filePath'),
  };
}
