import { hasCode, toSuppaError } from '../../../../domain/base/errors.js';
import { where } from '../../../../domain/platform/filters.js';
import type { NewEntity } from '../../../../domain/ports/builder-api.js';
import type { EntitySummary } from '../../../../domain/ports/schema-api.js';
import type { Check } from './check.js';
import { CannotCheck, need, verify } from './findings.js';
import { SCRATCH } from './scratch.js';

export const SCRATCH_PART: NewEntity & { parent: string } = {
  entity: `${SCRATCH}Rows`,
  parent: SCRATCH,
  title: {},
  options: {},
  fields: [],
};

export const BUILDER_CHECKS: Check[] = [
  {
    name: 'title-field',
    belief: "An entity's title field is set by its id. The vendor saw a 500 on some entities.",
    evidence: 'documented',
    affects: ['create_entity', 'set_title_field', 'apply_schema'],
    writes: true,
    // The adapter reads this and the next back.
    run: ({ api }) =>
      api.builder.apply({
        action: 'update entity',
        entity: SCRATCH,
        changes: { titleField: 'title' },
      }),
  },
  {
    name: 'schema-updates',
    belief: "An entity's title and a field's title can be changed.",
    evidence: 'assumed',
    affects: ['update_entity_options', 'update_field', 'apply_schema'],
    writes: true,
    async run({ api }) {
      const { title } = await api.schema.describe(SCRATCH);
      const en = `suppa-mcp-2 scratch (safe to ${title.en?.includes('remove') ? 'drop' : 'remove'})`;
      await api.builder.apply({
        action: 'update entity',
        entity: SCRATCH,
        changes: { title: { en } },
      });
      const from = need(
        (await api.schema.describe(SCRATCH)).fields.find(({ name }) => name === 'data'),
        'The scratch field is gone.',
      ).definition;
      const to = { ...from, title: { en: from.title?.en === 'Data' ? 'Some data' : 'Data' } };
      await api.builder.apply({ action: 'update field', entity: SCRATCH, from, to });
    },
  },
  {
    name: 'tabular-part',
    belief:
      'A new tabular part is listed under its entity, by its own route and among all entities.',
    evidence: 'documented',
    affects: ['create_tabular_part', 'apply_schema', 'migrate_entities_from_v1'],
    writes: true,
    async run({ api }) {
      const listed = async (): Promise<EntitySummary | undefined> =>
        (await api.schema.listEntities()).find(({ name }) => name === SCRATCH_PART.entity);
      if (!(await listed())) await api.builder.apply({ action: 'create entity', ...SCRATCH_PART });
      verify((await listed())?.parent === SCRATCH, 'The list of entities does not name its owner.');
      const parts = await api.schema.tabularParts(SCRATCH);
      verify(
        parts.some(({ name }) => name === SCRATCH_PART.entity),
        'It is not among the parts of its entity.',
      );
    },
  },
  {
    name: 'repeated-enum-value',
    belief: 'A repeated enum value is refused by the name of its index.',
    evidence: 'documented',
    affects: ['add_enum_values'],
    writes: true,
    async run({ api }) {
      const { id: entityId } = await api.schema.describe(SCRATCH);
      const isNew = (): Promise<boolean> =>
        api.builder
          .apply({
            action: 'add enum values',
            entity: SCRATCH,
            entityId,
            group: `${SCRATCH}.kind`,
            values: [{ value: 'one' }],
          })
          .then(
            () => true,
            (error: unknown) =>
              hasCode(error, 'conflict') ? false : Promise.reject(toSuppaError(error)),
          );
      await isNew();
      if (!(await isNew())) return;
      const filters = [where('name', '=', `${SCRATCH}.kind`), where('value', '=', 'one')];
      verify(
        (await api.records.count('Enums', { filters })) === 1,
        'The same value was added twice.',
      );
      throw new CannotCheck('The bulk route stored nothing, and so refused nothing.');
    },
  },
];
