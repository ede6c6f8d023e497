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
