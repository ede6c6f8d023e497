import { SCRATCH, SCRATCH_FIELDS } from '../../src/adapters/driven/suppa-http/checks/scratch.js';

export const USERS_EXIST = 'the caller can read users';
export const NO_SCRATCH = 'the scratch entity does not exist';
export const BARE_SCRATCH = 'the scratch entity lacks its fields';
export const SCRATCH_READY = 'the scratch entity exists';
export const LIVE_ROW = 'a scratch row exists';
export const SIBLING_ROWS = 'two scratch rows belong to a third';
export const SCRATCH_FILE = 'a scratch row has a file';
export const DELETED_ROW = 'a scratch row is deleted';

/** Thrown by a state that cannot be brought about on this tenant. */
export class Unreachable extends Error {}

function demand(condition, otherwise) {
  if (!condition) throw new Unreachable(otherwise);
}

/**
 * Provider states, set up through the API alone so that they work on any tenant. What one returns
 * is put into the request in place of the example's id.
 */
export function providerStates({ api, scratch }) {
  const row = async () => (await scratch.prepare()).row({ title: 'Pact state' });
  return {
    [USERS_EXIST]: async () => ({}),
    [NO_SCRATCH]: async () =>
      demand(!(await scratch.fields()), 'an entity can be created only once'),
    [BARE_SCRATCH]: async () => {
      const present = await scratch.fields();
      demand(present, 'the scratch entity was not created');
      demand(
        !SCRATCH_FIELDS.some(({ name }) => present.includes(name)),
        'a field can be added only once',
      );
    },
    [SCRATCH_READY]: async () => void (await scratch.prepare()),
    [LIVE_ROW]: async () => ({ id: await row() }),
    [SIBLING_ROWS]: async () => {
      const other = { id: await row() };
      return {
        within: other.id,
        anchor: await scratch.row({ other }),
        id: await scratch.row({ other }),
      };
    },
    [SCRATCH_FILE]: async () => (await scratch.prepare()).file('scratch.txt', 'Pact'),
    [DELETED_ROW]: async () => {
      const id = await row();
      await api.records.remove(SCRATCH, [id]);
      return { id };
    },
  };
}
