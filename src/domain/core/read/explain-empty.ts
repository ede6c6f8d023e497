import { unlessRefused } from '../../base/errors.js';
import { forAgent } from '../../base/notices.js';
import { quote } from '../../base/text/quote.js';
import { describeFilter } from '../../platform/filters.js';
import type { Selection } from '../../ports/records-api.js';
import type { ReadContext } from '../call/call-context.js';

const HIDDEN_FROM_KEYS = ['Tasks', 'Projects', 'StageWorkflows'];

/** Each costs a request. */
const MOST_FILTERS_TRIED = 8;

export async function hiddenFromKey(
  context: ReadContext,
  entity: string,
): Promise<string | undefined> {
  if (!HIDDEN_FROM_KEYS.includes(entity) || (await context.identify()).kind === 'user') {
    return undefined;
  }
  return `An integrator key cannot see ${entity}: set SUPPA_API_KEY to a person's token.`;
}

type Count = (selection: Selection) => Promise<number>;

/** The selection without each of its parts in turn. */
function loosenings(selection: Selection): { part: string; rest: Selection }[] {
  const { filters = [], text } = selection;
  const withoutFilters = filters.map((filter) => ({
    part: describeFilter(filter),
    rest: { ...selection, filters: filters.filter((other) => other !== filter) },
  }));
  const withoutText = { part: `search ${quote(text)}`, rest: { ...selection, text: undefined } };
  return [...(text ? [withoutText] : []), ...withoutFilters].slice(0, MOST_FILTERS_TRIED);
}

async function blameFilters(selection: Selection, total: number, count: Count): Promise<string> {
  const tried = await Promise.all(
    loosenings(selection).map(async ({ part, rest }) => ({ part, rows: await count(rest) })),
  );
  const culprits = tried.filter(({ rows }) => rows > 0);
  if (culprits.length > 0) {
    return culprits.map(({ part, rows }) => `Without ${part}, ${rows} would match.`).join(' ');
  }
  const parts = tried.map(({ part }) => part).join('; ');
  return `Of ${total} rows, more than one of these removes them all: ${parts}.`;
}

async function reason(
  context: ReadContext,
  entity: string,
  selection: Selection,
  offset: number,
): Promise<string> {
  const count: Count = (some) => context.records.count(entity, some);
  const { deletedScope = 'active' } = selection;
  const matching = offset > 0 ? await count(selection) : 0;
  if (matching > 0) return `offset ${offset} is past the end: ${matching} rows match.`;

  const [total, deleted = 0] = await Promise.all([
    count({ deletedScope }),
    deletedScope === 'active'
      ? unlessRefused(count({ ...selection, deletedScope: 'deleted' }))
      : undefined,
  ]);
  const none = `${entity} has no ${deletedScope === 'deleted' ? 'deleted ' : ''}rows that you can see.`;
  const cause =
    total === 0
      ? ((await hiddenFromKey(context, entity)) ?? none)
      : await blameFilters(selection, total, count);
  return deleted === 0
    ? cause
    : `${deleted} soft-deleted would: see search_records with deleted_scope=deleted. ${cause}`;
}

/** Notes why nothing matched, so that an agent need not probe for it call by call. */
export async function explainEmpty(
  context: ReadContext,
  entity: string,
  { filters, text, deletedScope }: Selection,
  offset = 0,
): Promise<void> {
  const why = await unlessRefused(reason(context, entity, { filters, text, deletedScope }, offset));
  context.note(
    forAgent(
      'empty',
      offset > 0 && why?.startsWith('offset') ? why : `No rows match. ${why ?? ''}`.trim(),
    ),
  );
}
