import * as z from 'zod';
import type { JsonObject } from '../../base/json.js';
import { forAgent } from '../../base/notices.js';
import { holdsEveryWord } from '../../base/text/names.js';
import { quote } from '../../base/text/quote.js';
import { flag, paging, shortText } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { slicePage } from '../../core/read/paging.js';
import type { EntitySummary } from '../../ports/schema-api.js';

export const namesOf = ({ name, title }: EntitySummary): string[] => [
  name,
  ...Object.values(title),
];

export function compactSummary({
  id,
  name,
  title,
  parent,
}: EntitySummary): JsonObject & { name: string } {
  return {
    id,
    name,
    title: Object.keys(title).length > 0 ? title : undefined,
    tabularPartOf: parent,
  };
}

export const listEntities = defineOperation({
  name: 'list_entities',
  summary: "List the tenant's entities (tables) with their titles.",
  toolset: 'records',
  effect: 'read',
  example: {},
  input: {
    search: z.optional(shortText).describe('Part of a name or title'),
    full: flag("The platform's raw rows"),
    ...paging(500),
  },
  async run({ search = '', full, ...window }, context) {
    const find = async (fresh: boolean): Promise<EntitySummary[]> =>
      (await context.schemas.entities({ fresh })).filter((entity) =>
        namesOf(entity).some((name) => holdsEveryWord(name, search)),
      );
    const cached = await find(false);
    const found = cached.length > 0 ? cached : await find(true);
    if (found.length === 0) {
      context.note(
        forAgent(
          'empty',
          `No name or title holds ${quote(search)}. search_entities matches loosely.`,
        ),
      );
    }
    const rows = found.map((entity) => (full ? entity.raw : compactSummary(entity)));
    return slicePage(context, window, rows);
  },
});
