import { forPerson } from '../../base/notices.js';
import { listSome } from '../../base/text/quote.js';
import { recordId } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { BLOCKS } from '../../platform/entity-names.js';
import { removeSteps } from './block-steps.js';
import { blockLabel } from './block-text.js';
import { withDescendants } from './blocks.js';
import { readBlock } from './page-content.js';

export const deleteBlock = defineOperation({
  name: 'delete_block',
  summary: 'Soft-delete a block, with the blocks nested in it.',
  toolset: 'docs',
  effect: 'delete',
  gate: 'confirm',
  example: { block_id: 1 },
  input: { block_id: recordId },
  async plan({ block_id: id }, context) {
    const { block, pageId } = await readBlock(context, id);
    const nested = withDescendants(block.children);
    const labels = listSome(nested.map(blockLabel));
    return {
      target: { entity: BLOCKS, id, title: blockLabel(block) },
      warnings:
        nested.length > 0
          ? [
              forPerson(
                'loss',
                `Nested blocks go with it: ${labels}.`,
                `Разом із ним буде видалено вкладені блоки: ${labels}.`,
              ),
            ]
          : [],
      async *steps() {
        const ids = nested.map((child) => child.id);

        yield* removeSteps([block, ...nested], pageId);
        return { id, deleted: true, ...(ids.length > 0 && { nested_ids: ids }) };
      },
    };
  },
});
