import * as z from 'zod';
import { invalidArgument } from '../../base/errors.js';
import { mapValues } from '../../base/json.js';
import { Losses } from '../../base/text/losses.js';
import { jsonObject, recordId } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { getRow } from '../../core/read/read-rows.js';
import { BLOCKS } from '../../platform/entity-names.js';
import { safeProperties } from './block-input.js';
import { blockLabel } from './block-text.js';
import { storedProperties } from './blocks.js';
import { lostMarkup } from './lost-markup.js';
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
    const current = mapValues(proposed, (_value, key) => block.properties[key] ?? null);
    return {
      target: { entity: BLOCKS, id, title: blockLabel(block) },
      proposed,
      current,
      outline: () => ({
        items: [{ before: current, after: proposed, isVerbatim: block.type === 'code' }],
      }),
      // All of them are written back, so an edit to any would be lost.
      basis: block.properties,
      warnings: [
        ...(lost.length > 0 ? [`The block loses ${lost.join(', ')}.`] : []),
        ...losses.notes,
      ],
      async *steps() {
        yield {
          kind: 'update',
          entity: BLOCKS,
          id,
          values: { properties },
          before: { properties: storedProperties(block) },
        };
        return getRow(context, BLOCKS, id, { defaults: { type: true, properties: true } });
      },
    };
  },
});
