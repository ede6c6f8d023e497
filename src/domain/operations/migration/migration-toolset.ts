import { migrateEntitiesFromV1 } from './migrate-entities-from-v1.js';
import { migrateRecordsFromV1 } from './migrate-records-from-v1.js';
import { readV1Entities } from './read-v1-entities.js';
import { readV1EntityProps } from './read-v1-entity-props.js';
import { readV1Enum } from './read-v1-enum.js';

export const MIGRATION_TOOLSET = [
  migrateEntitiesFromV1,
  migrateRecordsFromV1,
  readV1Entities,
  readV1EntityProps,
  readV1Enum,
] as const;
