import { objectOr } from '../../../base/json.js';
import type { CallContext } from '../../../core/call/call-context.js';
import type { Plan, Touch } from '../../../core/call/plan.js';
import { planCopy, type Copied } from '../../bulk/copy/plan-copy.js';
import { v1Source } from './v1-source.js';
import { V1_ID } from './v1-table.js';

export async function planRecords(
  context: CallContext,
  wanted: string[] | undefined,
): Promise<Plan<Copied>> {
  const source = await v1Source(context, wanted);
  const copy = await planCopy(context, source);
  const touches = copy.touches ?? [];
  const lacking = source.tables
    .filter(({ entity, lacksKey }) => lacksKey && touches.some((touch) => touch.entity === entity))
    .map(({ entity }) => entity);
  if (lacking.length === 0) return copy;

  const warning =
    `It adds the field ${V1_ID.name} to ${lacking.join(', ')}, and a run that changes the schema cannot be undone. ` +
    `To keep undo, first add ${V1_ID.name} there as a text field with add_field.`;
  return {
    ...copy,
    proposed: { ...objectOr(copy.proposed), adds_id_field_to: lacking },
    previewDetails: async () => ({ warnings: [warning] }),
    touches: [...lacking.map((entity): Touch => ({ entity, verb: 'reshape' })), ...touches],
    async *steps() {
      for (const entity of lacking)
        yield { kind: 'build', action: 'add fields', entity, fields: [V1_ID] };
      return yield* copy.steps();
    },
  };
}
