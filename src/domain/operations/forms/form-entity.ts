import { unlessRefused } from '../../base/errors.js';
import { textAt, type Json } from '../../base/json.js';
import { forPerson } from '../../base/notices.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { everyCustomField } from '../../core/read/field-sets.js';
import type { FormEntity } from './entity-checks.js';

export async function entityToCheck(context: ReadContext, name: string): Promise<FormEntity> {
  const { fields, options } = await context.schemas.of(name, { fresh: true });
  const custom = options.customFields ? await unlessRefused(everyCustomField(context, name)) : [];
  return { name, fields: [...fields, ...(custom ?? []).map(({ field }) => field)] };
}

export interface FormUse {
  entity: string | undefined;
  type: Json | undefined;
  code: Json | undefined;
}

/** Nothing for a list view, a dashboard or a custom form, whose inputs need not be fields. */
export async function entityOfForm(
  context: ReadContext,
  { entity, type, code }: FormUse,
): Promise<FormEntity | undefined> {
  if (entity === undefined || (type !== 'elementForm' && type !== 'webform')) return undefined;
  const found = await unlessRefused(entityToCheck(context, entity));
  if (!found)
    context.note(
      forPerson(
        'left_out',
        `${entity} could not be read, so the form was not checked against it.`,
        `${entity} не вдалося прочитати, тож форму з нею не звірено.`,
      ),
    );
  return found && { ...found, hasOwnInputs: (textAt(code) ?? '').trim() !== '' };
}
