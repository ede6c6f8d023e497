import { expect } from '@jest/globals';
import { MatchersV3 } from '@pact-foundation/pact';
import { sendSchemaWrite } from '../../src/adapters/driven/suppa-http/builder-requests.js';
import { SCRATCH_PART } from '../../src/adapters/driven/suppa-http/checks/builder-checks.js';
import { HOME, textField } from '../../src/adapters/driven/suppa-http/checks/custom-scratch.js';
import {
  SCRATCH,
  SCRATCH_ENTITY,
  SCRATCH_FIELDS,
} from '../../src/adapters/driven/suppa-http/checks/scratch.js';
import { routeOf } from '../route-of.js';
import { ID, withOptions } from './spec-parts.js';
import {
  BARE_SCRATCH,
  CUSTOM_FIELD,
  FREE_ENUM_VALUE,
  NO_CUSTOM_FIELD,
  NO_SCRATCH,
  NO_SCRATCH_PART,
  NODE_CATALOGUE_SERVED,
  REMOVED_CUSTOM_FIELD,
  SCRATCH_PART_MADE,
  SCRATCH_READY,
  TITLE_FIELD,
} from './states.js';

const { eachLike, fromProviderState, integer, like } = MatchersV3;

const builder = (verb, entity = SCRATCH) => `/api/core/builder/${entity}/${verb}`;
const custom = (verb) => `/api/core/custom-fields/${SCRATCH}/${verb}`;
const CONTEXT = { contextField: HOME.field, contextValue: HOME.value };
const DAY = { name: 'day', type: 'timestamp', subType: 'date' };

/** The request of one write. What is read back after it has interactions of its own. */
const spec = (description, state, path, body, write) => ({
  exchanges: [
    {
      description,
      state,
      request: { method: 'POST', path, body: JSON.parse(JSON.stringify(body)) },
    },
  ],
  drive: async ({ channel }) =>
    expect(
      await sendSchemaWrite(
        channel,
        { entity: SCRATCH, ...write },
        write.changes?.titleField && ID,
      ),
    ).toBe(routeOf('POST', path).name),
});

const OPTIONS_OFF = {
  comments: false,
  favorites: false,
  approvals: false,
  timeTracking: false,
  browsingHistory: false,
  trackChangeHistory: false,
  globalSearch: false,
  notificationMutes: false,
  reminders: false,
  reactions: false,
};

const entityBody = ({ entity: name, title, options, fields }) => ({
  name,
  title,
  options: { ...OPTIONS_OFF, ...options },
  fields: withOptions(fields),
});

export const BUILDER_SPECS = [
  spec(
    'creating an entity',
    NO_SCRATCH,
    '/api/core/builder/create-entity',
    entityBody(SCRATCH_ENTITY),
    { action: 'create entity', ...SCRATCH_ENTITY },
  ),
  spec('adding fields', BARE_SCRATCH, builder('add-fields'), withOptions(SCRATCH_FIELDS), {
    action: 'add fields',
    fields: SCRATCH_FIELDS,
  }),
  spec(
    'creating a tabular part',
    NO_SCRATCH_PART,
    '/api/core/builder/create-entity',
    { ...entityBody(SCRATCH_PART), type: 'tabular-part', relationEntityName: SCRATCH },
    { action: 'create entity', ...SCRATCH_PART },
  ),
  {
    exchanges: [
      {
        description: 'listing tabular parts',
        state: SCRATCH_PART_MADE,
        request: { method: 'GET', path: `/api/core/schema/${SCRATCH}/tabular-parts` },
        reply: eachLike({ id: integer(1), name: like(SCRATCH_PART.entity), type: 'tabular-part' }),
      },
    ],
    drive: async ({ api }) =>
      expect(await api.schema.tabularParts(SCRATCH)).toMatchObject([
        { name: SCRATCH_PART.entity, parent: SCRATCH },
      ]),
  },
  {
    exchanges: [
      {
        description: 'listing automation node types',
        state: NODE_CATALOGUE_SERVED,
        request: { method: 'GET', path: '/api/automation/nodes' },
        reply: MatchersV3.arrayContaining({ type: 'emailSend', parameters: like({}) }),
      },
    ],
    drive: async ({ api }) =>
      expect(await api.schema.nodeTypes()).toMatchObject([{ type: 'emailSend', trigger: false }]),
  },
  spec(
    'setting a title field',
    TITLE_FIELD,
    builder('update'),
    { representativeField: { id: fromProviderState('${id}', ID) } },
    { action: 'update entity', changes: { titleField: 'title' } },
  ),
  spec(
    'turning an option on',
    SCRATCH_READY,
    builder('update'),
    { options: { customFields: true } },
    { action: 'update entity', changes: { options: { customFields: true } } },
  ),
  spec(
    'updating a field',
    SCRATCH_READY,
    builder('update-field'),
    { name: 'day', changes: { title: { en: 'Day' } } },
    {
      action: 'update field',
      from: DAY,
      to: { ...DAY, title: { en: 'Day' } },
    },
  ),
  spec(
    'adding an enum value',
    FREE_ENUM_VALUE,
    '/api/core/data-bulk/Enums',
    {
      insert: [
        {
          name: `${SCRATCH}.kind`,
          value: 'pact',
          icon: '',
          title: null,
          entity: { id: fromProviderState('${id}', ID) },
        },
      ],
      update: [],
      remove: [],
    },
    {
      action: 'add enum values',
      entityId: ID,
      group: `${SCRATCH}.kind`,
      values: [{ value: 'pact' }],
    },
  ),
  spec(
    'adding a custom field',
    NO_CUSTOM_FIELD,
    custom('add'),
    { fields: withOptions([textField('pact')]), ...CONTEXT },
    {
      action: 'add custom fields',
      fields: [textField('pact')],
      membership: HOME,
    },
  ),
  {
    exchanges: [
      {
        description: 'resolving custom fields',
        state: CUSTOM_FIELD,
        request: { method: 'POST', path: custom('resolve'), body: CONTEXT },
        reply: eachLike({
          id: integer(1),
          name: like('pact'),
          type: like('text'),
          required: like(false),
        }),
      },
    ],
    drive: async ({ api }) =>
      expect(await api.schema.customFields(SCRATCH, HOME)).toMatchObject([
        { id: 1, field: { name: 'pact' } },
      ]),
  },
  spec(
    'removing a custom field',
    CUSTOM_FIELD,
    builder('remove-fields', `${SCRATCH}CustomFields`),
    { names: ['pact'] },
    { action: 'remove custom fields', names: ['pact'] },
  ),
  spec(
    'restoring a custom field',
    REMOVED_CUSTOM_FIELD,
    custom('restore'),
    { name: 'pact' },
    { action: 'restore custom field', name: 'pact' },
  ),
];
