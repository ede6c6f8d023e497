import { fold } from '../../base/text/names.js';
import { assertAllNamed } from '../schema/as-code/model.js';
import { finalName, type PlannedEntity } from './migration-plan.js';

export const codeNameOf = ({ v1Alias, v1Name, name }: PlannedEntity): string =>
  v1Alias ?? v1Name ?? name;

/** Those that were asked for, by any of their names or their 1.0 id, with their tabular parts. */
export function chosen<Entity extends PlannedEntity & { id?: string }>(
  entities: Entity[],
  wanted: string[] | undefined,
): Entity[] {
  if (!wanted) return entities;
  const spellings = (entity: Entity): string[] => [
    entity.id ?? '',
    entity.name,
    finalName(entity),
    entity.v1Name ?? '',
    entity.v1Alias ?? '',
    ...Object.values(entity.title ?? {}),
  ];
  const picked = wanted.flatMap((typed) => {
    const found = entities.filter((entity) => spellings(entity).map(fold).includes(fold(typed)));
    if (found.length === 0) assertAllNamed([typed], entities.map(codeNameOf));
    return found.map(({ name }) => name);
  });
  return entities.filter(
    ({ name, parent = '' }) => picked.includes(name) || picked.includes(parent),
  );
}
