import { aggregateRecords } from './aggregate-records.js';
import { copyRecord } from './copy-record.js';
import { createRecord } from './create-record.js';
import { deleteRecord } from './delete-record.js';
import { describeEntity } from './describe-entity.js';
import { getRecord } from './get-record.js';
import { listEntities } from './list-entities.js';
import { listTabularParts } from './list-tabular-parts.js';
import { restoreRecord } from './restore-record.js';
import { searchEntities } from './search-entities.js';
import { searchRecords } from './search-records.js';
import { updateRecord } from './update-record.js';
import { validateSelect } from './validate-select.js';

export const RECORDS_TOOLSET = [
  listEntities,
  searchEntities,
  describeEntity,
  listTabularParts,
  searchRecords,
  validateSelect,
  getRecord,
  aggregateRecords,
  createRecord,
  updateRecord,
  deleteRecord,
  restoreRecord,
  copyRecord,
] as const;
