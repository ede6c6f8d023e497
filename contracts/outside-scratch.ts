import { SCRATCH } from '../src/adapters/driven/suppa-http/checks/scratch.js';
import { LINKS } from '../src/domain/platform/entity-names.js';

/** The writes that a sandbox saw and that concern anything but the scratch entity. */
export async function writesOutsideScratch(tenant) {
  const { id } = await tenant.raw(`schema/${SCRATCH}`);
  const links = await tenant.rows(LINKS, { set: true }, [
    { field: 'set.entity.id', comparator: '=', value: id },
  ]);
  const isOurLink = ({ path, body }) =>
    links.some(
      (link) =>
        path.endsWith(`${LINKS}/update/${link.id}`) ||
        (path.includes(LINKS) && body.fields[0]?.set.id === link.set.id),
    );
  const isOurs = ({ path, body }) =>
    path.includes(SCRATCH) ||
    (body.relationEntityName ?? body.name) === SCRATCH ||
    JSON.parse(body.meta?.[0] ?? '{}').entityId === id ||
    body.insert?.every(({ entity }) => entity.id === id);
  return tenant.writes().filter((request) => !isOurs(request) && !isOurLink(request));
}
