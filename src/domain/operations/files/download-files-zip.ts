import { localPath, overwrite, recordIds } from '../../core/call/argument-types.js';
import type { FileContext } from '../../core/call/call-context.js';
import { defineOperation } from '../../core/call/define-operation.js';
import type { Bytes, TenantFile } from '../../ports/files-api.js';
import { fileById } from './file-by-id.js';

async function* entriesFor(
  context: FileContext,
  files: TenantFile[],
): AsyncGenerator<{ name: string; bytes: Bytes }> {
  for (const [done, file] of files.entries()) {
    context.progress({ done, total: files.length, message: `Downloading ${file.fileName}` });
    const download = await context.files.download(file, 'original');
    try {
      yield { name: file.fileName, bytes: download.bytes };
    } finally {
      download.close();
    }
  }
}

export const downloadFilesZip = defineOperation({
  name: 'download_files_zip',
  summary: 'Save several attachments as one ZIP file.',
  toolset: 'files',
  effect: 'read',
  changesMachine: true,
  needs: ['disk'],
  example: { file_ids: '2,3', output_path: 'files.zip' },
  input: {
    file_ids: recordIds,
    output_path: localPath.optional().describe('A file or a folder; Downloads by default'),
    overwrite,
  },
  async run({ file_ids, output_path: path, overwrite: replace }, context) {
    const files = await Promise.all([...new Set(file_ids)].map((id) => fileById(context, id)));
    const to = { path, name: 'suppa-files.zip', overwrite: replace };
    return { ...(await context.disk.saveZip(to, entriesFor(context, files))), files: files.length };
  },
});
