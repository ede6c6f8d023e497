import { unlessRefused } from '../../base/errors.js';
import { forAgent } from '../../base/notices.js';
import { pageOf } from '../../core/call/answer.js';
import { paging, shortText } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { slicePage } from '../../core/read/paging.js';
import { noneLike, rank } from './entity-meant.js';
import { compactSummary } from './list-entities.js';

export const searchEntities = defineOperation({
  name: 'search_entities',
  summary:
    'Find entities by a rough name or title in any language, best first, with record counts.',
  toolset: 'records',
  effect: 'read',
  example: { query: 'deal' },
  input: { query: shortText, ...paging() },
  async run({ query, ...window }, context) {
    const { schemas, records } = context;
    const cached = rank(query, await schemas.entities());
    const ranked =
      cached.length > 0 ? cached : rank(query, await schemas.entities({ fresh: true }));
    if (ranked.length === 0)
      context.note(forAgent('empty', noneLike(query, await schemas.entities())));

    const page = await slicePage(context, window, ranked.map(compactSummary));
    const counted = page.rows.map(async (entity) => ({
      ...entity,
      count: (await unlessRefused(records.count(entity.name, {}))) ?? null,
    }));
    const rows = await Promise.all(counted);
    if (rows.some(({ count }) => count === null)) {
      context.note(
        forAgent('left_out', 'A count of null means that the tenant would not count that entity.'),
      );
    }
    return pageOf(rows, page.offset, page.more);
  },
});
