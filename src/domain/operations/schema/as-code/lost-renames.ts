import { forPerson, type Remark } from '../../../base/notices.js';
import { nearest } from '../../../base/text/nearest.js';
import type { Change } from './change.js';
import type { ModelOwnField, SchemaModel } from './model.js';

/** A field cannot be removed, so one that a slip in `renamedFrom` would add needs consent. */
export function mistypedRenameRisk(
  { renamedFrom }: ModelOwnField,
  wanted: ModelOwnField[],
  present: ModelOwnField[],
): string | false {
  if (renamedFrom === undefined) return false;
  const named = wanted.flatMap((field) => [field.name, field.renamedFrom]);
  const unnamed = present.map(({ name }) => name).filter((name) => !named.includes(name));
  const meant = nearest(renamedFrom, unnamed);
  return (
    meant !== undefined && `there is no field ${renamedFrom} to rename, and ${meant} may be meant`
  );
}

/** Only a warning, since a tenant may never have had the old field. */
export function lostRenameWarnings(accepted: Change[], { entities }: SchemaModel): Remark[] {
  const additions = accepted.filter(({ op }) => op === 'add');
  const isNew = (name: string): boolean =>
    additions.some(({ about, entity }) => about === 'entity' && entity === name);
  return additions.flatMap(({ about, entity, field = '' }) => {
    if (about !== 'field' || isNew(entity)) return [];
    const fields = entities.find(({ name }) => name === entity)?.fields;
    const old = fields?.find(({ name }) => name === field)?.renamedFrom;
    return old === undefined
      ? []
      : forPerson(
          'risk',
          `${entity} has no field ${old} to rename, so ${field} is added as a new field, which cannot be removed.`,
          `У ${entity} немає поля ${old}, щоб його перейменувати, тож ${field} буде додано як нове поле, яке не можна видалити.`,
        );
  });
}
