import type { Row } from '../store/table.js';
import type { Session } from '../store/tenant.js';
import { insertRows } from './save.js';

export interface Upload {
  fileName: string;
  mimeType: string;
  content: Uint8Array;
}

export function storeFiles(session: Session, uploads: Upload[]): Row[] {
  const { tenant } = session;
  const table = tenant.table('Files');
  const written = uploads.map(({ fileName, mimeType, content }, index) => ({
    fileName,
    mimeType,
    size: content.length,
    // Assumed: the form of a path.
    filePath: `files/${table.nextId + index}/${encodeURIComponent(fileName)}`,
  }));
  const rows = insertRows(session, table, written);
  uploads.forEach(({ content }, index) => {
    const row = rows[index];
    if (row) tenant.fileContents.set(row.id, content);
  });
  return rows;
}
