import { stringify } from 'safe-stable-stringify';
import { entriesOf, idsIn, objectOr, type JsonObject } from '../../base/json.js';
import { isSameName } from '../../base/text/names.js';
import { ENVELOPE, targetOf, valuesTableOf } from '../../platform/field-kinds.js';
import { conditionsIn, CURRENT_USER, where } from '../../platform/filters.js';
import type { GroupQuery, Query, RecordReader, Selection } from '../../ports/records-api.js';
import type { SuppaApi } from '../../ports/suppa-api.js';
import type { Policy } from '../settings/policy.js';
import type { EntityLists } from './entity-lists.js';
import { hasOwnedRows } from './owned-rows.js';
import { FileVisibility } from './visible-files.js';
import { assertPathVisible, visibleProjection } from './visible-paths.js';

type Paths = Selection & Partial<Pick<Query, 'order' | 'supporting'> & Pick<GroupQuery, 'groupBy'>>;

/** Whose token it is cannot be a secret from its holder, and "my" tasks depend on it. */
function asksOwnId(entity: string, { fields, filters = [], supporting }: Query): boolean {
  const isMe = stringify(filters) === stringify([where('id', '=', CURRENT_USER)]);
  return supporting === true && entity === 'Users' && isMe && Object.keys(fields).length === 0;
}

function visibleReads(
  reader: RecordReader,
  lists: EntityLists,
  files: FileVisibility,
): RecordReader {
  async function check(entity: string, query: Paths): Promise<void> {
    const { filters = [], order = [], groupBy = [], supporting } = query;
    await lists.fields.assertKnown();
    await lists.assertVisible(entity, supporting);
    if (isSameName(entity, 'Files') && !supporting) await files.assertListed();
    const paths = [...[...conditionsIn(filters), ...order].map(({ field }) => field), ...groupBy];
    await Promise.all(paths.map((path) => assertPathVisible(lists, entity, path)));
  }

  async function narrowed<Some extends Paths>(entity: string, query: Some): Promise<Some> {
    // A visible entity's field may take its values from a group that a hidden entity owns.
    const isForField = query.supporting === true && isSameName(entity, 'Enums');
    if (!hasOwnedRows(entity) || isForField) return query;
    return { ...query, filters: [...(query.filters ?? []), ...(await lists.ofVisibleOwners())] };
  }

  return {
    async search(entity, query, window) {
      if (asksOwnId(entity, query)) return reader.search(entity, query, window);
      await check(entity, query);
      const fields = await visibleProjection(lists, entity, query.fields, query.verbatim);
      const rows = await reader.search(
        entity,
        await narrowed(entity, { ...query, fields }),
        window,
      );
      if (isSameName(entity, 'Files') && query.supporting)
        for (const { id } of rows) await files.assertVisible(id);
      await lists.fields.strip(entity, rows);
      return rows;
    },
    async count(entity, selection) {
      await check(entity, selection);
      return reader.count(entity, await narrowed(entity, selection));
    },
    async countGroups(entity, query, window) {
      await check(entity, query);
      const fields = await visibleProjection(lists, entity, query.fields);
      const groups = await reader.countGroups(
        entity,
        await narrowed(entity, { ...query, fields }),
        window,
      );
      await lists.fields.strip(
        entity,
        groups.map(({ values }) => values),
      );
      return groups;
    },
  };
}

/** The port as the entity lists leave it. Whether a write may go out is for `WriteRules`. */
export function visibleApi(api: SuppaApi, lists: EntityLists, policy: Policy): SuppaApi {
  const { records } = api;
  const files = new FileVisibility(lists, records, policy);

  /** Attaching a hidden file to a visible record would make it visible. */
  async function checkValues(entity: string, row: JsonObject): Promise<void> {
    for (const [name, value] of entriesOf(row)) {
      await lists.assertNotWithheld(entity, name);
      if (name === ENVELOPE) await checkValues(valuesTableOf(entity), objectOr(value));
      const field = await lists.schemas.field(entity, name);
      if (field && targetOf(field) === 'Files')
        for (const id of idsIn([value].flat())) await files.assertVisible(id);
    }
  }

  const discreetly = <Reply>(entity: string, write: Promise<Reply>): Promise<Reply> =>
    write.catch((error: unknown) => {
      throw lists.fields.withoutValues(entity, error);
    });

  return {
    ...api,
    records: {
      ...visibleReads(records, lists, files),
      async insert(entity, rows, returning) {
        for (const row of rows) await checkValues(entity, row);
        const made = await discreetly(
          entity,
          records.insert(entity, rows, await visibleProjection(lists, entity, returning)),
        );
        await lists.fields.strip(entity, made);
        return made;
      },
      async update(entity, id, values) {
        await checkValues(entity, values);
        return discreetly(entity, records.update(entity, id, values));
      },
      copy: async (entity, ...copy) => ({
        id: (await discreetly(entity, records.copy(entity, ...copy))).id,
      }),
      remove: (...removal) => records.remove(...removal),
      restore: (entity, ids) => discreetly(entity, records.restore(entity, ids)),
      move: (...move) => records.move(...move),
    },
    files: {
      upload: (...upload) => api.files.upload(...upload),
      async download(file, variant) {
        await files.assertVisible(file.id);
        return api.files.download(file, variant);
      },
    },
  };
}
