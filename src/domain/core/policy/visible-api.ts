import { stringify } from 'safe-stable-stringify';
import { entriesOf, idsIn, objectOr, type JsonObject } from '../../base/json.js';
import { isSameName } from '../../base/text/names.js';
import { ENVELOPE, targetOf, valuesTableOf } from '../../platform/field-kinds.js';
import { conditionsIn, CURRENT_USER, where } from '../../platform/filters.js';
import type { GroupQuery, Query, RecordReader, Selection } from '../../ports/records-api.js';
import type { SuppaApi } from '../../ports/suppa-api.js';
import { refusal, type Policy } from '../settings/policy.js';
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
  policy: Policy,
): RecordReader {
  async function check(entity: string, query: Paths): Promise<void> {
    const { filters = [], order = [], groupBy = [], supporting } = query;
    await lists.assertVisible(entity, supporting);
    const mayListFiles = policy.deniedEntities.length === 0 || supporting;
    if (isSameName(entity, 'Files') && !mayListFiles) {
      throw refusal(
        'SUPPA_DENIED_ENTITIES hides the list of all files. list_record_files shows those of one record.',
      );
    }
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
      return rows;
    },
    async count(entity, selection) {
      await check(entity, selection);
      return reader.count(entity, await narrowed(entity, selection));
    },
    async countGroups(entity, query, window) {
      await check(entity, query);
      const fields = await visibleProjection(lists, entity, query.fields);
      return reader.countGroups(entity, await narrowed(entity, { ...query, fields }), window);
    },
  };
}

/** The port as the entity lists leave it. Whether a write may go out is for `WriteRules`. */
export function visibleApi(api: SuppaApi, lists: EntityLists, policy: Policy): SuppaApi {
  const { records } = api;
  const files = new FileVisibility(lists, records, policy);

  /** Attaching a hidden file to a visible record would make it visible. */
  async function checkFiles(entity: string, row: JsonObject): Promise<void> {
    for (const [name, value] of entriesOf(row)) {
      if (name === ENVELOPE) await checkFiles(valuesTableOf(entity), objectOr(value));
      const field = await lists.schemas.field(entity, name);
      if (field && targetOf(field) === 'Files')
        for (const id of idsIn([value].flat())) await files.assertVisible(id);
    }
  }

  return {
    ...api,
    records: {
      ...visibleReads(records, lists, files, policy),
      async insert(entity, rows, returning) {
        for (const row of rows) await checkFiles(entity, row);
        return records.insert(entity, rows, await visibleProjection(lists, entity, returning));
      },
      async update(entity, id, values) {
        for (const name of Object.keys(values)) await lists.assertNotWithheld(entity, name);
        await checkFiles(entity, values);
        return records.update(entity, id, values);
      },
      copy: async (...copy) => ({ id: (await records.copy(...copy)).id }),
      remove: (...removal) => records.remove(...removal),
      restore: (...restoral) => records.restore(...restoral),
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
