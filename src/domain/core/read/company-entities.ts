import { isAbstractEntity } from '../../platform/entity-names.js';
import type { EntitySummary } from '../../ports/schema-api.js';
import type { Schemas } from '../schemas/schemas.js';

/** Tells the entities that the company made from the platform's, and from their tables of comments and custom values. */
export async function companyEntityTest(
  schemas: Schemas,
): Promise<(entity: EntitySummary) => boolean> {
  const threads = new Set((await schemas.entities()).map(({ name }) => schemas.commentsName(name)));
  return ({ name, isClientEntity }) =>
    isClientEntity &&
    !threads.has(name) &&
    !isAbstractEntity(name) &&
    !name.endsWith('CustomFields');
}
