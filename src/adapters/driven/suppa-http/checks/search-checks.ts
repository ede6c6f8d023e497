import { textAt } from '../../../../domain/base/json.js';
import { likeLiteral } from '../../../../domain/core/read/like-patterns.js';
import { where } from '../../../../domain/platform/filters.js';
import type { Query, Row } from '../../../../domain/ports/records-api.js';
import type { Check } from './check.js';
import { CannotCheck, verify } from './findings.js';
import type { Probe } from './probe.js';

type Sample = { entity: string; id: number; field: string; text: string };

/** A row's title, from an entity where that is searchable, or from one where no field is. */
async function sampleText(probe: Probe, isSearchable: boolean): Promise<Sample> {
  const listed = (await probe.api.schema.listEntities()).filter(
    ({ isClientEntity }) => isClientEntity,
  );
  for (const entity of ['Users', 'Tasks', ...listed.slice(0, 10).map(({ name }) => name)]) {
    const { fields, titleField: field = '' } = await probe.api.schema.describe(entity);
    const indexed = fields
      .filter(({ definition }) => definition.options?.searchable)
      .map(({ name }) => name);
    const isText = fields.some(({ name, type }) => name === field && type === 'text');
    if (!isText || (isSearchable ? !indexed.includes(field) : indexed.length > 0)) continue;
    const [row] = await probe.rows(
      entity,
      { fields: { [field]: true }, filters: [where(field, 'is not null')] },
      1,
    );
    const text = textAt(row, field);
    if (row && text) return { entity, id: row.id, field, text };
  }
  throw new CannotCheck('No entity that was tried has such a title.');
}

const TEXT_SEARCHES = ['search', 'search_records', 'search_tasks'];

export const SEARCH_CHECKS: Check[] = [
  {
    name: 'full-text',
    belief:
      'searchValue finds a row by a searchable field, in any letter case, and narrows the rows.',
    evidence: 'assumed',
    affects: TEXT_SEARCHES,
    async run(probe) {
      const { entity, id, text } = await sampleText(probe, true);
      const find = (text: string): Promise<Row[]> =>
        probe.rows(entity, { text, filters: [where('id', '=', id)] });
      verify((await find(text.toUpperCase())).length === 1, 'A text in capitals was not found.');
      verify((await find('zzqxj0nobody')).length === 0, `Nonsense matched a row of ${entity}.`);
    },
  },
  {
    name: 'unsearchable-text',
    belief: 'searchValue does not look into a field that is not searchable, and like does.',
    evidence: 'documented',
    affects: TEXT_SEARCHES,
    async run(probe) {
      const { entity, id, text, field } = await sampleText(probe, false);
      const filters = [where('id', '=', id)];
      const find = async (query: Partial<Query>): Promise<boolean> =>
        (await probe.rows(entity, { filters, ...query })).length > 0;
      verify(
        await find({ filters: [...filters, where(field, 'like', likeLiteral(text))] }),
        `like did not match ${entity}.${field}.`,
      );
      // A tenant may ignore the words where no field is searchable, and then nonsense matches too.
      const isIndexed = (await find({ text })) && !(await find({ text: 'zzqxj0nobody' }));
      verify(!isIndexed, `searchValue found a row by ${entity}.${field}, which is not searchable.`);
    },
  },
];
