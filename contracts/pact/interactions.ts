import { expect } from '@jest/globals';
import { MatchersV3 } from '@pact-foundation/pact';
import { SCRATCH } from '../../src/adapters/driven/suppa-http/checks/scratch.js';
import {
  MADE_UP_CLIENT,
  MADE_UP_TOKEN,
} from '../../src/adapters/driven/suppa-http/checks/sign-in-checks.js';
import { refresh } from '../../src/adapters/driven/suppa-http/entrance.js';
import { BUILDER_SPECS } from './builder-interactions.js';
import { LEGACY_SPECS } from './legacy-interactions.js';
import { PAGE_SPECS } from './page-interactions.js';
import { data, ID, ONE, readBack, scratchRow, search, select, withId } from './spec-parts.js';
import { DELETED_ROW, LIVE_ROW, ROW_AND_USER, SCRATCH_READY, USERS_EXIST } from './states.js';

const { eachLike, fromProviderState, integer, like, regex } = MatchersV3;

const ME = { field: 'id', comparator: '=', value: '$current-user' };

/**
 * Each spec drives the real adapter through the exchanges that it lists. A reply names only what
 * the adapter relies on, so that any tenant's data can satisfy it. They are verified in this order.
 */
export const SPECS = [
  {
    exchanges: [
      {
        description: 'listing entities',
        state: USERS_EXIST,
        request: { method: 'GET', path: '/api/core/schema' },
        reply: eachLike({ id: integer(1), name: like('Users'), type: like('entity') }),
      },
    ],
    drive: async ({ api }) =>
      expect(await api.schema.listEntities()).toMatchObject([
        { name: 'Users', isTabularPart: false },
      ]),
  },
  {
    exchanges: [
      {
        description: 'describing an entity',
        state: USERS_EXIST,
        request: { method: 'GET', path: '/api/core/schema/Users' },
        reply: {
          id: integer(1),
          name: 'Users',
          fields: eachLike({
            name: like('fullName'),
            type: like('text'),
            initiator: like('system'),
            notNull: like(false),
          }),
        },
      },
    ],
    drive: async ({ api }) =>
      expect((await api.schema.describe('Users')).fields).toMatchObject([
        { name: 'fullName', type: 'text' },
      ]),
  },
  {
    exchanges: [
      {
        description: 'selecting the caller',
        state: USERS_EXIST,
        request: select('Users', {
          conditions: { operator: 'and', filters: [ME] },
          fields: { id: true },
        }),
        reply: [{ id: integer(1) }],
      },
    ],
    drive: async ({ api }) =>
      expect(await api.records.search('Users', { fields: {}, filters: [ME] }, ONE)).toEqual([
        { id: 1 },
      ]),
  },
  {
    exchanges: [
      {
        description: 'listing rows',
        state: USERS_EXIST,
        request: search('Users', { fields: { id: true, createdAt: true } }),
        reply: [{ id: integer(1), createdAt: like('2027-01-25T10:00:00.000Z') }],
      },
    ],
    drive: async ({ api }) =>
      expect(await api.records.search('Users', { fields: { createdAt: true } }, ONE)).toEqual([
        { id: 1, createdAt: '2027-01-25T10:00:00.000Z' },
      ]),
  },
  {
    exchanges: [
      {
        description: 'searching for text that no row holds',
        state: USERS_EXIST,
        request: search('Users', { searchValue: 'zzqxj0nobody', fields: { id: true } }),
        reply: [],
      },
    ],
    drive: async ({ api }) =>
      expect(await api.records.search('Users', { fields: {}, text: 'zzqxj0nobody' }, ONE)).toEqual(
        [],
      ),
  },
  {
    exchanges: [
      {
        description: 'signing in with a made-up Google token',
        state: USERS_EXIST,
        request: {
          method: 'POST',
          path: '/api/auth/accounts/oauth2',
          body: {
            token: MADE_UP_TOKEN,
            clientId: MADE_UP_CLIENT,
            clientUrl: regex('^[^/]+$', 'tenant.invalid'),
          },
        },
        status: 401,
      },
    ],
    drive: ({ api }) =>
      expect(api.entrance.exchangeGoogleToken(MADE_UP_TOKEN, MADE_UP_CLIENT)).rejects.toThrow(
        'answered 401',
      ),
  },
  {
    // A real refresh token would be spent by the verification, and its owner signed out.
    exchanges: [
      {
        description: 'refreshing with a made-up token',
        state: USERS_EXIST,
        request: {
          method: 'POST',
          path: '/api/auth/accounts/refresh-token',
          headers: { Cookie: `refreshToken=${MADE_UP_TOKEN}` },
        },
        status: 401,
      },
    ],
    drive: ({ channel }) => expect(refresh(channel, MADE_UP_TOKEN)).rejects.toThrow('answered 401'),
  },
  ...BUILDER_SPECS,
  {
    exchanges: [
      {
        description: 'inserting a row',
        state: SCRATCH_READY,
        request: {
          method: 'POST',
          path: data(SCRATCH, 'insert'),
          body: { fields: [{ title: 'Pact' }], returning: { id: true, title: true } },
        },
        reply: [{ id: integer(ID), title: 'Pact' }],
      },
    ],
    drive: async ({ api }) =>
      expect(await api.records.insert(SCRATCH, [{ title: 'Pact' }], { title: true })).toEqual([
        { id: ID, title: 'Pact' },
      ]),
  },
  {
    exchanges: [
      {
        description: 'commenting on a row',
        state: ROW_AND_USER,
        request: {
          method: 'POST',
          path: data(`${SCRATCH}Comments`, 'insert'),
          body: {
            fields: [
              {
                owner: { id: fromProviderState('${id}', ID) },
                user: { id: fromProviderState('${user}', ID + 1) },
                content: '<p>Pact</p>',
              },
            ],
            returning: { id: true, user: { id: true } },
          },
        },
        reply: [{ id: integer(ID), user: { id: integer(ID + 1) } }],
      },
    ],
    async drive({ api }) {
      const comment = { owner: { id: ID }, user: { id: ID + 1 }, content: '<p>Pact</p>' };
      expect(
        await api.records.insert(`${SCRATCH}Comments`, [comment], { user: { id: true } }),
      ).toEqual([{ id: ID, user: comment.user }]);
    },
  },
  {
    exchanges: [
      {
        description: 'updating a row',
        state: LIVE_ROW,
        request: {
          method: 'POST',
          path: withId('update', ID),
          body: { fields: { title: 'Pact' } },
        },
      },
    ],
    drive: ({ api }) =>
      expect(api.records.update(SCRATCH, ID, { title: 'Pact' })).resolves.toBeUndefined(),
  },
  {
    exchanges: [
      {
        description: 'soft-deleting a row',
        state: LIVE_ROW,
        request: {
          method: 'POST',
          path: data(SCRATCH, 'remove'),
          body: { conditions: scratchRow },
        },
      },
      readBack('a delete', false),
    ],
    drive: ({ api }) => expect(api.records.remove(SCRATCH, [ID])).resolves.toBeUndefined(),
  },
  {
    exchanges: [
      {
        description: 'restoring a row',
        state: DELETED_ROW,
        request: {
          method: 'POST',
          path: data(SCRATCH, 'restore'),
          body: { conditions: scratchRow },
        },
      },
      readBack('a restore'),
    ],
    drive: ({ api }) => expect(api.records.restore(SCRATCH, [ID])).resolves.toBeUndefined(),
  },
  {
    exchanges: [
      {
        description: 'copying a row',
        state: LIVE_ROW,
        request: {
          method: 'POST',
          path: withId('copy', ID - 1),
          body: { copyFiles: false, copyRelations: true },
        },
        reply: { id: integer(ID) },
      },
      readBack('a copy'),
    ],
    drive: async ({ api }) =>
      expect(await api.records.copy(SCRATCH, ID - 1, { files: false, relations: true })).toEqual({
        id: ID,
      }),
  },
  ...PAGE_SPECS,
  ...LEGACY_SPECS,
];
