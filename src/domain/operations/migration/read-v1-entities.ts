import { holdsEveryWord } from '../../base/text/names.js';
import { paging, shortText } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { slicePage } from '../../core/read/paging.js';
import { shownTitle } from '../../core/write/fields/titles-in-languages.js';

export const readV1Entities = defineOperation({
  name: 'read_v1_entities',
  summary: "List the Suppa 1.0 tenant's entities.",
  toolset: 'migration',
  effect: 'read',
  needs: ['v1'],
  example: {},
  input: { search: shortText.optional(), ...paging(200) },
  async run(args, context) {
    const entities = await (await context.legacy()).entities();
    const matches = entities.filter(({ alias = '', title }) =>
      holdsEveryWord([alias, ...Object.values(title)].join(' '), args.search ?? ''),
    );
    return slicePage(
      context,
      args,
      matches.map((entity) => ({ ...entity, title: shownTitle(entity.title) })),
    );
  },
});
