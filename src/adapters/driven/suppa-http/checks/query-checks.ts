import { hasCode, type ErrorCode } from '../../../../domain/base/errors.js';
import { textAt } from '../../../../domain/base/json.js';
import { likeLiteral } from '../../../../domain/core/read/like-patterns.js';
import { SURELY_UNCAPPED } from '../../../../domain/core/read/paging.js';
import { LARGE_PAGE } from '../../../../domain/core/read/scan.js';
import {
  allOf,
  anyOf,
  CURRENT_USER,
  where,
  type Filter,
} from '../../../../domain/platform/filters.js';
import { withTieBreak } from '../../../../domain/platform/order.js';
import type { Row } from '../../../../domain/ports/records-api.js';
import { ROUTE_USERS } from '../route-users.js';
import type { Check } from './check.js';
import { CannotCheck, Differs, need, verify } from './findings.js';
import { NO_SUCH_ID, type Probe } from './probe.js';

const idsOf = (rows: Row[]): number[] => rows.map(({ id }) => id);

async function matches(probe: Probe, id: number, filter: Filter): Promise<boolean> {
  return (await probe.rows('Users', { filters: [where('id', '=', id), filter] })).length > 0;
}

async function verifyRefusal(request: Promise<unknown>, code: ErrorCode): Promise<void> {
  try {
    await request;
  } catch (error) {
    if (hasCode(error, code)) return;
    throw error;
  }
  throw new Differs('The tenant answered as if nothing were wrong.');
}

const NAME_USERS = ['search_users', 'create_task', 'update_task', 'search_tasks', 'my_work'];

export const QUERY_CHECKS: Check[] = [
  {
    name: 'select-by-id',
    belief: 'A select by id gives that row, and [] for a missing id.',
    evidence: 'documented',
    affects: ROUTE_USERS.select,
    async run(probe) {
      const { id } = await probe.user();
      const rows = await probe.rows('Users', { filters: [where('id', '=', id)] }, 1);
      verify(idsOf(rows).join() === String(id), `Asking for user ${id} gave ${rows.length} rows.`);
      const none = await probe.rows('Users', { filters: [where('id', '=', NO_SUCH_ID)] }, 1);
      verify(none.length === 0, 'A missing id gave rows.');
    },
  },
  {
    name: 'paging',
    belief: 'search obeys limit, offset and orderBy.',
    evidence: 'documented',
    affects: ROUTE_USERS.search,
    async run(probe) {
      const query = { fields: {}, order: [{ field: 'id', order: 'desc' as const }] };
      const two = idsOf(await probe.rows('Users', query, 2));
      const second = need(two[1], 'This token sees fewer than two users.');
      verify(
        two.length === 2 && second < Math.max(...two),
        'Two rows in descending order were asked for.',
      );
      const page = await probe.api.records.search('Users', query, { limit: 1, offset: 1 });
      verify(idsOf(page).join() === String(second), 'Offset 1 did not give the second row.');
    },
  },
  {
    name: 'id-filters',
    belief:
      'Ids can be compared with >, <, != and in, and an order can end with id. Whole tables are read so.',
    evidence: 'assumed',
    affects: ['aggregate_records', 'export_records', 'import_records', 'list_workflows', 'undo'],
    async run(probe) {
      const { id } = await probe.user();
      const holding = [
        where('id', '>', id - 1),
        where('id', '<', id + 1),
        where('id', 'in', [id, NO_SUCH_ID]),
      ];
      for (const filter of [...holding, where('id', '>', id), where('id', '!=', id)]) {
        const found = await matches(probe, id, filter);
        verify(
          found === holding.includes(filter),
          `The comparator ${filter.comparator} gave a wrong answer.`,
        );
      }
      const order = withTieBreak([{ field: 'createdAt', order: 'desc' }]);
      verify(
        (await probe.rows('Users', { order })).length > 0,
        'Sorting by two fields gave no rows.',
      );
    },
  },
  {
    name: 'sort-keys',
    belief: 'Text compares with <, <=, > and >= as it sorts. A whole list is paged so.',
    evidence: 'assumed',
    affects: ['search_records', 'search_tasks'],
    async run(probe) {
      const order = withTieBreak([{ field: 'fullName', order: 'asc' }]);
      const query = {
        fields: { fullName: true as const },
        filters: [where('fullName', 'is not null')],
        order,
      };
      const users = await probe.rows('Users', query, SURELY_UNCAPPED);
      const name = need(textAt(users[users.length >> 1], 'fullName'), 'This token sees no user.');
      const start = users.findIndex(({ fullName }) => fullName === name);
      const end = users.findLastIndex(({ fullName }) => fullName === name) + 1;
      for (const [comparator, expected] of [
        ['<', users.slice(0, start)],
        ['<=', users.slice(0, end)],
        ['>=', users.slice(start)],
        ['>', users.slice(end)],
      ] as const) {
        const filters = [where('id', 'in', idsOf(users)), where('fullName', comparator, name)];
        const found = await probe.rows('Users', { filters, order }, SURELY_UNCAPPED);
        verify(
          idsOf(found).join() === idsOf(expected).join(),
          `The comparator ${comparator} disagrees with the order of names.`,
        );
      }
    },
  },
  {
    name: 'large-page',
    belief: `A limit of ${LARGE_PAGE} is obeyed, cut short or refused, and never answered with no rows.`,
    evidence: 'assumed',
    affects: ['search_docs'],
    async run(probe) {
      await probe.user();
      const rows = await probe.rows('Users', {}, LARGE_PAGE).catch((error: unknown) => {
        if (!hasCode(error, 'tenant_refused')) throw error;
      });
      verify(rows?.length !== 0, 'A large page came back empty.');
    },
  },
  {
    name: 'page-size',
    belief: `A page is not capped below ${SURELY_UNCAPPED} rows.`,
    evidence: 'assumed',
    affects: ['search_records', 'search_tasks'],
    async run(probe) {
      const entities = (await probe.api.schema.listEntities()).map(({ name }) => name);
      for (const entity of entities.slice(0, 40)) {
        const total = await probe.api.records.count(entity, {}).catch(() => 0);
        if (total < SURELY_UNCAPPED) continue;
        const { length } = await probe.rows(entity, {}, SURELY_UNCAPPED);
        verify(
          length === SURELY_UNCAPPED,
          `A page of ${entity} stopped at ${length} of ${total} rows.`,
        );
        return;
      }
      throw new CannotCheck(`No entity that was tried has ${SURELY_UNCAPPED} rows.`);
    },
  },
  {
    name: 'nested-groups',
    belief: 'AND and OR groups nest.',
    evidence: 'described',
    affects: ['search_records', 'search_tasks', 'count_tasks', 'my_work', 'aggregate_records'],
    async run(probe) {
      const { id } = await probe.user();
      const [yes, no] = [where('id', '=', id), where('id', '=', NO_SUCH_ID)];
      verify(
        await matches(probe, id, anyOf(no, allOf(yes, yes))),
        'A nested group that holds matched nothing.',
      );
      verify(
        !(await matches(probe, id, anyOf(no, allOf(yes, no)))),
        'A nested group that fails was ignored.',
      );
    },
  },
  {
    name: 'like-escapes',
    belief: 'In like, _ is one character and a backslash makes it literal.',
    evidence: 'assumed',
    affects: NAME_USERS,
    async run(probe) {
      const user = await probe.user();
      const name = textAt(user, 'fullName') ?? '';
      const like = (pattern: string): Promise<boolean> =>
        matches(probe, user.id, where('fullName', 'like', pattern));
      need(
        /^\p{L}./u.exec(name) ?? undefined,
        "The first user's name does not start with a letter.",
      );
      const rest = likeLiteral(name.slice(1));
      verify(await like(`_${rest}`), '_ did not stand for a character.');
      verify(await like(`\\${name.charAt(0)}${rest}`), 'A backslash is no escape.');
      verify(!(await like(`\\_${rest}`)), 'An escaped _ still stood for a character.');
    },
  },
  {
    name: 'count',
    belief: '"#count" counts the matching rows.',
    evidence: 'documented',
    affects: ['count_tasks', 'aggregate_records', 'search_entities'],
    async run(probe) {
      const ids = idsOf(await probe.rows('Users'));
      need(ids[0], 'This token sees no user.');
      const count = await probe.api.records.count('Users', { filters: [where('id', 'in', ids)] });
      verify(count === ids.length, `${ids.length} users were counted as ${count}.`);
    },
  },
  {
    name: 'grouped-count',
    belief:
      '"#count" with groupBy counts each group of any field. The sources group only on a relation\'s id.',
    evidence: 'assumed',
    affects: ['aggregate_records'],
    async run(probe) {
      const users = await probe.rows('Users', { fields: { fullName: true } });
      need(users[0], 'This token sees no user.');
      const query = {
        filters: [where('id', 'in', idsOf(users))],
        groupBy: ['fullName'],
        fields: { fullName: true as const },
      };
      const groups = await probe.api.records.countGroups('Users', query, { limit: 10, offset: 0 });
      const sizeOf = (name: unknown): number =>
        users.filter(({ fullName }) => fullName === name).length;
      const counted = groups.reduce((sum, { count }) => sum + count, 0);
      verify(
        counted === users.length &&
          groups.every(({ values, count }) => count === sizeOf(values.fullName)),
        `${users.length} users came as ${groups.length} groups that do not add up.`,
      );
    },
  },
  {
    name: 'current-user',
    belief: `${CURRENT_USER} stands for the caller.`,
    evidence: 'documented',
    affects: ['get_me', 'my_work', 'add_comment', 'search_tasks', 'count_tasks'],
    async run(probe) {
      await probe.caller();
    },
  },
  {
    name: 'deleted-scope',
    belief: 'The key keys.deletedScope switches a read to deleted rows.',
    evidence: 'assumed',
    affects: ['search_records', 'get_record', 'restore_record'],
    async run(probe) {
      // Live rows exist, so a tenant that ignores the key answers with some, which the adapter refuses.
      await probe.user();
      const found = await Promise.all(
        ['Users', 'Tasks'].map((entity) => probe.rows(entity, { deletedScope: 'deleted' })),
      );
      need(
        found.flat()[0],
        'The key hides live rows, but there is no deleted user or task for it to show.',
      );
    },
  },
  {
    name: 'unknown-field',
    belief: 'A field that does not exist gives 400 Field "x" not found.',
    evidence: 'documented',
    affects: ['search_records', 'search_tasks', 'get_record', 'get_task'],
    run: (probe) =>
      verifyRefusal(probe.rows('Users', { fields: { noSuchField: true } }), 'unknown_field'),
  },
  {
    name: 'unknown-entity',
    belief: 'An entity that does not exist gives 404.',
    evidence: 'documented',
    affects: ['describe_entity', 'search_records', 'get_record'],
    run: ({ api }) => verifyRefusal(api.schema.describe('NoSuchEntity'), 'unknown_entity'),
  },
];
