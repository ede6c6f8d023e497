import { shownTitle } from '../builder/titles-in-languages.js';
import { paging, shortText } from '../operation/argument-types.js';
import { defineOperation } from '../operation/define-operation.js';
import { slicePage } from '../query/paging.js';
import { holdsEveryWord } from '../text/names.js';

export const readV1Entities = defineOperation({
  name: 'read_v1_entities',
  summary: "List the Suppa 1.0 tenant's entities.",
  toolset: 'migration',
  effect: 'read',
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
