import { textAt } from '../../base/json.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { getRow } from '../../core/read/read-rows.js';
import type { TenantFile } from '../../ports/files-api.js';

export async function fileById(context: ReadContext, id: number): Promise<TenantFile> {
  const row = await getRow(context, 'Files', id, {
    defaults: { fileName: true, filePath: true, updatedAt: true },
    supporting: true,
  });
  return {
    id,
    fileName: textAt(row, 'fileName') ?? `file-${id}`,
    filePath: textAt(row, 'filePath'),
    updatedAt: textAt(row, 'updatedAt'),
  };
}
