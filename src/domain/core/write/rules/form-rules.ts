import { SuppaError, unlessRefused } from '../../../base/errors.js';
import type { Json } from '../../../base/json.js';
import { forPerson } from '../../../base/notices.js';
import { quote } from '../../../base/text/quote.js';
import { where } from '../../../platform/filters.js';
import type { ReadContext } from '../../call/call-context.js';
import { findRow } from '../../read/read-rows.js';

/** Why a form cannot have this name: no two forms of a tenant share one. `id` is that of the form. */
export async function whyNameTaken(
  context: ReadContext,
  name: Json | undefined,
  id?: number,
): Promise<string | undefined> {
  if (typeof name !== 'string') return undefined;
  const filters = [where('name', '=', name), ...(id === undefined ? [] : [where('id', '!=', id)])];
  const [twin, deleted] = await Promise.all([
    findRow(context, 'Forms', { filters, defaults: {} }),
    unlessRefused(findRow(context, 'Forms', { filters, defaults: {}, deletedScope: 'deleted' })),
  ]);
  if (twin) return `form ${twin.id} has the name ${quote(name)}, and no two forms may share one`;
  if (deleted)
    context.note(
      forPerson(
        'risk',
        `The deleted form ${deleted.id} has the name ${quote(name)}. The tenant may count it as taken.`,
        `Видалена форма ${deleted.id} має назву ${quote(name)}. Suppa може вважати цю назву зайнятою.`,
      ),
    );
  return undefined;
}

export async function assertNameFree(
  context: ReadContext,
  name: Json | undefined,
  id?: number,
): Promise<void> {
  const why = await whyNameTaken(context, name, id);
  if (why !== undefined)
    throw new SuppaError('conflict', `Nothing was written: ${why}.`, 'Choose another name.');
}
