import { MatchersV3 } from '@pact-foundation/pact';
import { SCRATCH } from '../../src/adapters/driven/suppa-http/checks/scratch.js';
import { DELETED_ROW, LIVE_ROW } from './states.js';

const { fromProviderState, integer } = MatchersV3;

/** Only ever an example: verification replaces it with the id of a row that its state made. */
export const ID = 990_001;
export const ONE = { limit: 1, offset: 0 };
export const data = (entity, verb) => `/api/core/data/${entity}/${verb}`;
export const withId = (verb, example) =>
  fromProviderState(data(SCRATCH, `${verb}/\${id}`), data(SCRATCH, `${verb}/${example}`));
const all = (...filters) => ({ operator: 'and', filters });
const stateId = fromProviderState('${id}', ID);
export const scratchRow = all({ field: 'id', comparator: '=', value: stateId });
const everything = {
  conditions: all(),
  searchValue: '',
  getAccessByFields: false,
  includeDeletedRelations: false,
};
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

export const search = (entity, body) => ({
  method: 'POST',
  path: data(entity, 'search'),
  body: { ...everything, orderBy: [], ...ONE, ...body },
});

export const select = (entity, body) => ({
  ...search(entity, body),
  path: data(entity, 'select'),
  query: { markAsView: 'false' },
});

/** What the adapter reads after a write whose reply does not show its effect. */
export const readBack = (after, isLive = true) => ({
  description: `reading a row back after ${after}`,
  state: isLive ? LIVE_ROW : DELETED_ROW,
  request: search(SCRATCH, {
    conditions: all({ field: 'id', comparator: 'in', value: [stateId] }),
    fields: { id: true },
    orderBy: [{ field: 'id', order: 'asc' }],
  }),
  reply: isLive ? [{ id: integer(ID) }] : [],
});
