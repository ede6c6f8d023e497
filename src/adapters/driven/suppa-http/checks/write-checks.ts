import { hasCode } from '../../../../domain/base/errors.js';
import { idOf, idsIn, textAt, valueAt } from '../../../../domain/base/json.js';
import { onlyRow } from '../../../../domain/core/call/plan.js';
import { where } from '../../../../domain/platform/filters.js';
import type { Projection } from '../../../../domain/platform/projection.js';
import { wireRows } from '../replies.js';
import { ROUTE_USERS } from '../route-users.js';
import type { Check } from './check.js';
import { Differs, verify } from './findings.js';
import { NO_SUCH_ID } from './probe.js';
import { SCRATCH, SCRATCH_FIELDS } from './scratch.js';

const CHECKS: Omit<Check, 'writes'>[] = [
  {
    name: 'builder',
    belief: 'create-entity and add-fields make fields that the schema then shows.',
    evidence: 'documented',
    affects: ['verify-tenant'],
    async run(probe) {
      const present = (await (await probe.scratch()).fields()) ?? [];
      const absent = SCRATCH_FIELDS.map(({ name }) => name).filter(
        (name) => !present.includes(name),
      );
      verify(absent.length === 0, `${SCRATCH} lacks ${absent.join(', ')}.`);
    },
  },
  {
    name: 'whole-row-echo',
    belief: 'An insert answers with whole rows, or with just the returning projection.',
    evidence: 'described',
    affects: ROUTE_USERS.insert,
    async run(probe) {
      const scratch = await probe.scratch();
      const row = { title: 'Echo ї', data: { kept: true } };
      const request = { params: { entity: SCRATCH }, body: { fields: [row] }, reply: wireRows };
      const whole = onlyRow(await probe.channel.send({ route: 'insert', ...request }));
      scratch.ids.add(whole.id);
      verify(
        whole.title === row.title && 'data' in whole && 'createdAt' in whole,
        'The echo is not the whole row.',
      );
      const narrow = onlyRow(await probe.api.records.insert(SCRATCH, [row], { title: true }));
      scratch.ids.add(narrow.id);
      verify(narrow.title === row.title && !('data' in narrow), 'returning was not obeyed.');
    },
  },
  {
    name: 'insert-many',
    belief: 'One insert makes several rows, and returning gives back the key of each.',
    evidence: 'documented',
    affects: ['import_records', 'create_page', 'write_page', 'create_blocks', 'insert_block'],
    async run(probe) {
      const [scratch, titles] = [await probe.scratch(), ['First', 'Second']];
      const made = await probe.api.records.insert(
        SCRATCH,
        titles.map((title) => ({ title })),
        { title: true },
      );
      for (const { id } of made) scratch.ids.add(id);
      verify(
        made
          .map(({ title }) => textAt(title))
          .sort()
          .join() === titles.join(),
        'Other rows came back.',
      );
    },
  },
  {
    name: 'update',
    belief:
      'An update changes only its fields, replaces a to-many list, and keeps a date as it is.',
    evidence: 'documented',
    affects: ROUTE_USERS.update,
    async run(probe) {
      const scratch = await probe.scratch();
      const [first, second] = [await scratch.row(), await scratch.row()];
      const id = await scratch.row({
        title: 'Kept',
        other: { id: first },
        others: [{ id: first }],
      });
      await probe.api.records.update(SCRATCH, id, {
        day: '2027-01-25',
        other: null,
        others: [{ id: second }],
      });
      const row = await probe.scratchRow(id, {
        fields: { title: true, day: true, other: true, others: { id: true } },
      });
      verify(row?.title === 'Kept', 'A field that was not named changed.');
      verify(typeof row.day === 'string' && row.day.startsWith('2027-01-25'), 'The date changed.');
      verify(row.other === null, 'null did not clear a relation.');
      verify(idsIn(row.others).join() === String(second), 'The to-many list was not replaced.');
    },
  },
  {
    name: 'update-missing-id',
    belief: 'An update of a missing id gives 200 and [].',
    evidence: 'documented',
    affects: ROUTE_USERS.update,
    async run(probe) {
      await probe.scratch();
      try {
        await probe.api.records.update(SCRATCH, NO_SUCH_ID, { title: 'Nobody' });
      } catch (error) {
        if (hasCode(error, 'not_found')) return;
        throw error;
      }
      throw new Differs('The reply looks like that of an update that worked.');
    },
  },
  {
    name: 'soft-delete',
    belief: 'remove hides only the named rows, and the scopes deleted and all still find them.',
    evidence: 'assumed',
    affects: [...ROUTE_USERS.remove, 'restore_record', 'search_records', 'get_record'],
    async run(probe) {
      const scratch = await probe.scratch();
      const [gone, kept] = [await scratch.row(), await scratch.row()];
      await probe.api.records.remove(SCRATCH, [gone]);
      verify(!(await probe.scratchRow(gone)), 'The row is still live.');
      verify(
        await probe.scratchRow(kept, { deletedScope: 'all' }),
        'The scope all hides a live row.',
      );
      for (const deletedScope of ['deleted', 'all'] as const) {
        verify(
          (await probe.scratchRow(gone, { deletedScope }))?.deletedAt,
          `The scope ${deletedScope} misses the row.`,
        );
      }
    },
  },
  {
    name: 'deleted-relations',
    belief: 'includeDeletedRelations shows a deleted related row, with its deletedAt.',
    evidence: 'described',
    affects: ['update_record', 'update_task', 'get_record', 'search_records'],
    async run(probe) {
      const scratch = await probe.scratch();
      const gone = await scratch.row();
      const id = await scratch.row({ other: { id: gone } });
      await probe.api.records.remove(SCRATCH, [gone]);
      const row = await probe.scratchRow(id, {
        fields: { other: { id: true } },
        includeDeletedRelations: true,
      });
      verify(
        idOf(row?.other) === gone && valueAt(row, 'other', 'deletedAt'),
        'It is missing, or looks live.',
      );
    },
  },
  {
    name: 'restore',
    belief: 'routes.restore with keys.restoreConditions brings back only the named rows.',
    evidence: 'assumed',
    affects: ROUTE_USERS.restore,
    async run(probe) {
      const scratch = await probe.scratch();
      const [one, two, three, left] = [
        await scratch.row(),
        await scratch.row(),
        await scratch.row(),
        await scratch.row(),
      ];
      await probe.api.records.remove(SCRATCH, [one, two, three, left]);
      await probe.api.records.restore(SCRATCH, [one]);
      await probe.api.records.restore(SCRATCH, [two, three]);
      verify(!(await probe.scratchRow(left)), 'A row that was not named came back too.');
    },
  },
  {
    name: 'copy',
    belief:
      'routes.copy answers with the copy, which has to-many links only with keys.copyRelations.',
    evidence: 'assumed',
    affects: ROUTE_USERS.copy,
    async run(probe) {
      const scratch = await probe.scratch();
      const id = await scratch.row({ others: [{ id: await scratch.row() }] });
      for (const relations of [false, true]) {
        const copy = await probe.api.records.copy(SCRATCH, id, { files: false, relations });
        scratch.ids.add(copy.id);
        const links = idsIn(
          (await probe.scratchRow(copy.id, { fields: { others: { id: true } } }))?.others,
        );
        verify(
          links.length === Number(relations),
          `With relations ${relations}, the copy has ${links.length} links.`,
        );
      }
    },
  },
  {
    name: 'comments-entity',
    belief:
      'An entity with the option comments has entities.comments, with owner, user and content.',
    evidence: 'assumed',
    affects: ['add_comment', 'get_comments'],
    async run(probe) {
      await probe.scratch();
      const { name, fields } = await probe.api.schema.describe(
        await probe.api.schema.commentsEntity(SCRATCH),
      );
      const absent = ['owner', 'user', 'content'].filter(
        (needed) => !fields.some((field) => field.name === needed),
      );
      verify(absent.length === 0, `${name} lacks ${absent.join(', ')}.`);
    },
  },
  {
    name: 'comment-insert',
    belief:
      'A comment is {owner: {id}, user: {id}, content}, and keeps all three. The sources show it for tasks.',
    evidence: 'documented',
    affects: ['add_comment'],
    async run(probe) {
      const { records, schema } = probe.api;
      const entity = await schema.commentsEntity(SCRATCH);
      const [owner, user] = [
        { id: await (await probe.scratch()).row() },
        { id: (await probe.caller()).id },
      ];
      const content = '<p>Чернетка</p>';
      const { id } = onlyRow(await records.insert(entity, [{ owner, user, content }], {}));
      try {
        const fields: Projection = { user: { id: true }, content: true };
        const [row] = await probe.rows(entity, {
          filters: [where('owner.id', '=', owner.id)],
          fields,
        });
        verify(row?.content === content, 'The comment is not on its record, or its text changed.');
        verify(idOf(row.user) === user.id, 'The comment has no author.');
      } finally {
        await records.remove(entity, [id]);
      }
    },
  },
];

export const WRITE_CHECKS = CHECKS.map((check): Check => ({ ...check, writes: true }));
