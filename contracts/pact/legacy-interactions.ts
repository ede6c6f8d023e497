import { expect } from '@jest/globals';
import { MatchersV3 } from '@pact-foundation/pact';
import { legacyReads } from '../../src/adapters/driven/suppa-http/legacy-reads.js';
import { V1_ENUM, V1_TENANT } from './states.js';

const { eachLike, fromProviderState, like, regex } = MatchersV3;

const spec = (description, state, path, reply, read) => ({
  exchanges: [{ description, state, request: { method: 'GET', path }, reply: eachLike(reply) }],
  drive: async ({ channel }) => expect(await read(legacyReads(channel))).toHaveLength(1),
});

export const LEGACY_SPECS = [
  spec(
    'listing the entities of 1.0',
    V1_TENANT,
    '/api/all_entities',
    { id: like('SmartUser'), builtin: like(true) },
    (v1) => v1.entities(),
  ),
  spec(
    "reading a 1.0 entity's props",
    V1_TENANT,
    '/api/entity_props/SmartUser',
    { name: like('full_name'), type: like('String') },
    (v1) => v1.props('SmartUser'),
  ),
  {
    exchanges: [
      {
        description: 'reading the rows of a 1.0 entity',
        state: V1_TENANT,
        request: {
          method: 'POST',
          path: '/api/instances/search/SmartUser',
          body: { limit: 1, offset: 0, fields: { id: {}, full_name: {} } },
        },
        reply: eachLike({ id: like('a'), full_name: like('Ann') }),
      },
    ],
    drive: async ({ channel }) =>
      expect(
        await legacyReads(channel).rows('SmartUser', ['full_name'], { limit: 1, offset: 0 }),
      ).toHaveLength(1),
  },
  spec(
    'listing the enums of 1.0',
    V1_ENUM,
    '/api/custom_enums',
    // A UUID, or for an old enum a number.
    { id: regex('^[\\w-]+$', 'a'), name: like('ContractStatus') },
    (v1) => v1.enums(),
  ),
  spec(
    'reading a 1.0 enum',
    V1_ENUM,
    fromProviderState('/api/custom_enums/values/${id}', '/api/custom_enums/values/example'),
    { id: like('a'), name: like('Active'), deleted: like(false) },
    (v1) => v1.enumValues('example'),
  ),
];
