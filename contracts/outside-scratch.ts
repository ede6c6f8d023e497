import { SCRATCH } from '../src/adapters/driven/suppa-http/checks/scratch.js';

/** The writes that a sandbox saw and that name anything but the scratch entity. */
export async function writesOutsideScratch(tenant) {
  const { id } = await tenant.raw(`schema/${SCRATCH}`);
  const isOurs = ({ path, body }) =>
    path.includes(SCRATCH) ||
    body.name === SCRATCH ||
    JSON.parse(body.meta?.[0] ?? '{}').entityId === id;
  return tenant.writes().filter((request) => !isOurs(request));
}
