import { unlessRefused } from '../../../../domain/base/errors.js';
import { isJsonObject, valueAt, type Json } from '../../../../domain/base/json.js';
import { ACCESS_KEYS } from '../../../../domain/core/trimming/access-keys.js';
import { OPTIONS_ON_BY_DEFAULT } from '../../../../domain/core/write/fields/field-types.js';
import { where } from '../../../../domain/platform/filters.js';
import { ROUTE_USERS } from '../route-users.js';
import type { Check } from './check.js';
import { need, verify } from './findings.js';
import type { Probe } from './probe.js';

const ENTITY_KEYS = 'id name title type initiator options representativeField fields'.split(' ');
const SUMMARY_KEYS = 'id name title type initiator parentEntity representativeField'.split(' ');
const FIELD_KEYS = `id name type subType relationTarget representativeField title initiator notNull
  unique isArray defaultValue minLength maxLength minValue maxValue decimalPlaces isOnlyPositive
  options`.split(/\s+/);

/** Relations that most tenants have filled in somewhere. */
const USUAL_RELATIONS = [
  ['Tasks', 'author'],
  ['Enums', 'entity'],
  ['Users', 'avatar'],
] as const;

function verifyKeys(object: Json, keys: string[], what: string): void {
  const absent = keys.filter((key) => valueAt(object, key) === undefined);
  verify(absent.length === 0, `${what} lacks ${absent.join(', ')}.`);
}

async function dollarKeys(probe: Probe, flag: { getAccessByFields?: false }): Promise<string[]> {
  const row = need((await probe.rawRows('Users', flag))[0], 'This token sees no user.');
  return Object.keys(row).filter((key) => key.startsWith('$'));
}

async function someRelation(probe: Probe): Promise<Json | undefined> {
  for (const [entity, field] of USUAL_RELATIONS) {
    const query = {
      fields: { [field]: { id: true as const } },
      filters: [where(field, 'is not null')],
    };
    const related = (await unlessRefused(probe.rows(entity, query)))
      ?.map((row) => row[field])
      .find(isJsonObject);
    if (related) return related;
  }
  return undefined;
}

export const TRIMMING_CHECKS: Check[] = [
  {
    name: 'access-keys',
    belief: `Rows carry exactly ${ACCESS_KEYS.join(', ')} beside their fields.`,
    evidence: 'described',
    affects: [...new Set([...ROUTE_USERS.insert, ...ROUTE_USERS.copy])],
    async run(probe) {
      const keys = await dollarKeys(probe, {});
      verify(
        keys.toSorted().join() === ACCESS_KEYS.toSorted().join(),
        `A row carries ${keys.join(', ') || 'none'}.`,
      );
    },
  },
  {
    name: 'access-flag',
    belief: 'getAccessByFields: false leaves the access keys out.',
    evidence: 'described',
    affects: ROUTE_USERS.select,
    async run(probe) {
      const keys = await dollarKeys(probe, { getAccessByFields: false });
      verify(keys.length === 0, `A row still carries ${keys.join(', ')}.`);
    },
  },
  {
    name: 'relation-deleted-at',
    belief: 'An expanded relation gains deletedAt, which is null while it is live.',
    evidence: 'described',
    affects: ['get_task', 'search_tasks', 'my_work', 'get_record', 'search_records'],
    async run(probe) {
      const related = need(await someRelation(probe), 'No readable record has a relation set.');
      verify(
        valueAt(related, 'deletedAt') === null,
        'A live related record came without deletedAt: null.',
      );
    },
  },
  {
    name: 'entity-list',
    belief: 'The list of entities has the documented keys.',
    evidence: 'documented',
    affects: ROUTE_USERS.listEntities,
    async run({ api }) {
      const entities = await api.schema.listEntities();
      need(entities[0], 'This token sees no entity.');
      for (const { name, raw } of entities) verifyKeys(raw, SUMMARY_KEYS, name);
    },
  },
  {
    name: 'schema-keys',
    belief: 'A schema and its fields have the documented keys, defaults included.',
    evidence: 'documented',
    affects: ROUTE_USERS.describeEntity,
    async run({ api }) {
      const schema = await api.schema.describe('Users');
      verifyKeys(schema.raw, ENTITY_KEYS, 'The schema of Users');
      for (const { name, raw } of schema.fields) verifyKeys(raw, FIELD_KEYS, `Users.${name}`);
    },
  },
  {
    name: 'schema-defaults',
    belief: `Most fields have ${OPTIONS_ON_BY_DEFAULT.join(', ')} on, and readOnly and searchable off.`,
    evidence: 'described',
    affects: ['describe_entity'],
    async run({ api }) {
      const { fields } = await api.schema.describe('Tasks');
      const odd = [...OPTIONS_ON_BY_DEFAULT, 'readOnly', 'searchable'].filter((option) => {
        const usual = OPTIONS_ON_BY_DEFAULT.includes(option);
        return (
          fields.filter(({ raw }) => valueAt(raw, 'options', option) === usual).length * 2 <=
          fields.length
        );
      });
      verify(
        odd.length === 0,
        `Most fields of Tasks have another value, or none, for ${odd.join(', ')}.`,
      );
    },
  },
];
