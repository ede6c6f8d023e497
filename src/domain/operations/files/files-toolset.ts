import { attachFileToRecord } from './attach-file-to-record.js';
import { downloadFile } from './download-file.js';
import { downloadFilesZip } from './download-files-zip.js';
import { listRecordFiles } from './list-record-files.js';
import { moveAttachments } from './move-attachments.js';

export const FILES_TOOLSET = [
  attachFileToRecord,
  listRecordFiles,
  downloadFile,
  downloadFilesZip,
  moveAttachments,
] as const;
