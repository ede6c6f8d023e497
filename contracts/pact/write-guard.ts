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
  if (!write || ![SCRATCH, `${SCRATCH}CustomFields`].includes(route.entity ?? body?.name))
    return false;
  if (route.id !== undefined) return ownIds.has(Number(route.id));
  if (route.name === 'reorder') {
    return [body.contextValue, ...body.instanceIds].every((id) => ownIds.has(Number(id)));
  }
  if (body?.conditions === undefined) return !['remove', 'restore'].includes(route.name);
  const [filter, ...others] = body.conditions.filters ?? [];
  const isById =
    others.length === 0 && filter?.field === 'id' && filter.comparator === 'in' && !filter.disabled;
  return isById && filter.value.length > 0 && filter.value.every((id) => ownIds.has(Number(id)));
}
