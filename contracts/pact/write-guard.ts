import { SCRATCH } from '../../src/adapters/driven/suppa-http/checks/scratch.js';
import { routeOf } from '../route-of.js';

/**
 * Whether the verifier may send this request to a tenant. It is judged as it leaves, so that
 * neither an edited pact nor an id that failed to be replaced can reach a row that is not ours.
 */
export function maySend({ method, path, body }, { write, ownIds }) {
  const route = routeOf(method, path);
  if (!route) return false;
  if (!route.writes) return true;
  if (write && route.name === 'addEnumValues') {
    return (
      body.insert.every(({ name }) => name === `${SCRATCH}.kind`) &&
      body.update.length + body.remove.length === 0
    );
  }
  if (write && route.name === 'insert' && route.entity === `${SCRATCH}Comments`)
    return body.fields.every(({ owner }) => ownIds.has(Number(owner?.id)));
  if (
    !write ||
    ![SCRATCH, `${SCRATCH}CustomFields`].includes(
      route.entity ?? body?.relationEntityName ?? body?.name,
    )
  )
    return false;
  if (route.id !== undefined) return ownIds.has(Number(route.id));
  if (route.name === 'reorder') {
    return [body.contextValue, ...body.instanceIds].every((id) => ownIds.has(Number(id)));
  }
  if (body?.conditions === undefined) return !['remove', 'restore'].includes(route.name);
  const { filters = [] } = body.conditions;
  const isOurs = ({ field, comparator, value, disabled }) =>
    field === 'id' && comparator === '=' && !disabled && ownIds.has(Number(value));
  return filters.length > 0 && filters.every(isOurs);
}
