import { copyRecords } from './copy/copy-records.js';
import { deleteRecords } from './delete-records.js';
import { exportRecords } from './export-records.js';
import { findDuplicates } from './find-duplicates.js';
import { handOver } from './hand-over.js';
import { importRecords } from './import/import-records.js';
import { mergeRecords } from './merge-records.js';
import { updateRecords } from './update-records.js';

export const BULK_TOOLSET = [
  importRecords,
  exportRecords,
  updateRecords,
  deleteRecords,
  findDuplicates,
  mergeRecords,
  handOver,
  copyRecords,
] as const;
