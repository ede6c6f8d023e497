import { MatchersV3 } from '@pact-foundation/pact';
import { SCRATCH } from '../../src/adapters/driven/suppa-http/checks/scratch.js';
import { LIVE_ROW } from './states.js';

const { fromProviderState, integer } = MatchersV3;

/** Only ever an example: verification replaces it with the id of a row that its state made. */
export const ID = 990_001;
export const ONE = { limit: 1, offset: 0 };
export const data = (entity, verb) => `/api/core/data/${entity}/${verb}`;
export const withId = (verb, example) =>
  fromProviderState(data(SCRATCH, `${verb}/\${id}`), data(SCRATCH, `${verb}/${example}`));
const all = (...filters) => ({ operator: 'and', filters });
const byId = (id) => all({ field: 'id', comparator: 'in', value: [id] });
export const scratchRow = byId(fromProviderState('${id}', ID));
export const everything = { conditions: all(), searchValue: '', getAccessByFields: false };
const options = {
  canGroup: true,
  canSort: true,
  canFilter: true,
  showInTable: true,
  editFromTable: true,
};
export const withOptions = (fields) =>
  fields.map(({ target, ...field }) => ({
    ...field,
    relationTarget: field.type === 'multi-file' ? 'Files' : target,
    options,
  }));

export const select = (entity, body) => ({
  method: 'POST',
  path: data(entity, 'select'),
  query: { markAsView: 'false' },
  body: { ...everything, orderBy: [], ...ONE, ...body },
});

/** What the adapter reads after a write whose request is a guess. */
export const readBack = (after) => ({
  description: `reading a row back after ${after}`,
  state: LIVE_ROW,
  request: select(SCRATCH, {
    conditions: scratchRow,
    fields: { id: true },
    orderBy: [{ field: 'id', order: 'asc' }],
  }),
  reply: [{ id: integer(ID) }],
});
