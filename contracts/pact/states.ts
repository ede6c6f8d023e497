import { SCRATCH_PART } from '../../src/adapters/driven/suppa-http/checks/builder-checks.js';
import { CustomScratch } from '../../src/adapters/driven/suppa-http/checks/custom-scratch.js';
import { Probe } from '../../src/adapters/driven/suppa-http/checks/probe.js';
import { SCRATCH, SCRATCH_FIELDS } from '../../src/adapters/driven/suppa-http/checks/scratch.js';
import { fieldSetCodec } from '../../src/adapters/driven/suppa-http/field-set-codec.js';
import { legacyReads } from '../../src/adapters/driven/suppa-http/legacy-reads.js';
import { where } from '../../src/domain/platform/filters.js';

export const USERS_EXIST = 'the caller can read users';
export const NO_SCRATCH = 'the scratch entity does not exist';
export const BARE_SCRATCH = 'the scratch entity lacks its fields';
export const SCRATCH_READY = 'the scratch entity exists';
export const LIVE_ROW = 'a scratch row exists';
export const ROW_AND_USER = 'a scratch row and a user exist';
export const SIBLING_ROWS = 'two scratch rows belong to a third';
export const SCRATCH_FILE = 'a scratch row has a file';
export const NO_SCRATCH_PART = 'the scratch entity has no tabular part';
export const SCRATCH_PART_MADE = 'the scratch entity has a tabular part';
export const TITLE_FIELD = 'the scratch entity has a text field';
export const NODE_CATALOGUE_SERVED = 'the tenant has a catalogue of automation nodes';
export const FREE_ENUM_VALUE = 'the scratch enum lacks a value';
export const NO_CUSTOM_FIELD = 'the scratch entity lacks a custom field';
export const CUSTOM_FIELD = 'the scratch entity has a custom field';
export const REMOVED_CUSTOM_FIELD = 'a scratch custom field is removed';
export const V1_TENANT = 'a 1.0 tenant can be read';
export const V1_ENUM = 'a 1.0 entity has a custom enum';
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
export function providerStates({ api, channel, scratch }) {
  const custom = async () =>
    new CustomScratch(api, await scratch.prepare(), fieldSetCodec(channel.wire)).turnOn();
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
    [ROW_AND_USER]: async () => ({
      id: await row(),
      user: (await new Probe(api, channel).user()).id,
    }),
    [SIBLING_ROWS]: async () => {
      const other = { id: await row() };
      return {
        within: other.id,
        anchor: await scratch.row({ other }),
        id: await scratch.row({ other }),
      };
    },
    [SCRATCH_FILE]: async () => (await scratch.prepare()).file('scratch.txt', 'Pact'),
    [NO_SCRATCH_PART]: async () => {
      await scratch.prepare();
      demand(
        !(await api.schema.listEntities()).some(({ parent }) => parent === SCRATCH),
        'a tabular part can be created only once',
      );
    },
    [SCRATCH_PART_MADE]: async () => {
      await scratch.prepare();
      if ((await api.schema.tabularParts(SCRATCH)).length === 0)
        await api.builder.apply({ action: 'create entity', ...SCRATCH_PART });
    },
    [TITLE_FIELD]: async () => {
      await scratch.prepare();
      return {
        id: (await api.schema.describe(SCRATCH)).fields.find(({ name }) => name === 'title').raw.id,
      };
    },
    [NODE_CATALOGUE_SERVED]: async () =>
      demand(await api.schema.nodeTypes(), 'an older tenant has none'),
    [FREE_ENUM_VALUE]: async () => {
      const filters = [where('name', '=', `${SCRATCH}.kind`), where('value', '=', 'pact')];
      demand(
        (await api.records.count('Enums', { filters })) === 0,
        'a value can be added only once',
      );
      return { id: (await api.schema.describe(SCRATCH)).id };
    },
    [NO_CUSTOM_FIELD]: async () =>
      demand(!(await (await custom()).offered('pact')), 'a custom field can be added only once'),
    [CUSTOM_FIELD]: async () => void (await (await custom()).field('pact')),
    [REMOVED_CUSTOM_FIELD]: async () => {
      await (await custom()).field('pact');
      await (await custom()).remove('pact');
    },
    [V1_TENANT]: async () => ({}),
    [V1_ENUM]: async () => {
      const v1 = legacyReads(channel);
      for (const entity of await v1.entities()) {
        const id = (await v1.props(entity.id)).find(({ enumId }) => enumId)?.enumId;
        if (id) return { id };
      }
      throw new Unreachable('no entity has one');
    },
    [DELETED_ROW]: async () => {
      const id = await row();
      await api.records.remove(SCRATCH, [id]);
      return { id };
    },
  };
}
