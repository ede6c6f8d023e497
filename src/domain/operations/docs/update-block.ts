import * as z from 'zod';
import { invalidArgument } from '../../base/errors.js';
import { forPerson } from '../../base/notices.js';
import { Losses } from '../../base/text/losses.js';
import { jsonObject, recordId } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { getRow } from '../../core/read/read-rows.js';
import { BLOCKS } from '../../platform/entity-names.js';
import { safeProperties } from './block-input.js';
import { blockLabel } from './block-text.js';
import { storedProperties } from './blocks.js';
import { lostMarkup, named } from './lost-markup.js';
import { readBlock } from './page-content.js';

export const updateBlock = defineOperation({
  name: 'update_block',
  summary: "Change a block's text or some of its properties. The others stay.",
  toolset: 'docs',
  effect: 'change',
  gate: 'confirm',
  example: { block_id: 1, title: 'Renamed' },
  input: {
    block_id: recordId,
    title: z.string().optional().describe('Plain text or HTML'),
    properties_json: jsonObject.optional().describe('Such as {"checked":true}'),
  },
  async plan({ block_id: id, title, properties_json }, context) {
    const given = { ...properties_json, ...(title !== undefined && { title }) };
    if (Object.keys(given).length === 0)
      throw invalidArgument('The call changes nothing.', 'Give title or properties_json.');
    const { block } = await readBlock(context, id);
    const losses = new Losses();
    const proposed = await safeProperties(block.type, given, losses);
    const properties = { ...block.properties, ...proposed };
    const lost = lostMarkup(block, properties);
    return {
      target: { entity: BLOCKS, id, title: blockLabel(block) },
      warnings: [
        ...(lost.length > 0
          ? [
              forPerson(
                'loss',
                `The block loses ${named(lost, 'en')}.`,
                `Блок втратить: ${named(lost, 'uk')}.`,
              ),
            ]
          : []),
        ...losses.notices(),
      ],
      async *steps() {
        yield {
          kind: 'update',
          entity: BLOCKS,
          id,
          values: { properties },
          before: { properties: storedProperties(block) },
        };
        return context.isRehearsal
          ? { id }
          : getRow(context, BLOCKS, id, { defaults: { type: true, properties: true } });
      },
    };
  },
});
