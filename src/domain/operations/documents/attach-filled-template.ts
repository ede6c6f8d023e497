import { shortText } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { heldFile, nameAndSize } from '../files/given-file.js';
import { planUploads } from '../files/plan-attach.js';
import { TEMPLATE_KEYWORDS, templateInput } from './templates/template-arguments.js';

export const attachFilledTemplate = defineOperation({
  name: 'attach_filled_template',
  summary:
    'Make a document for each record from a template, as fill_template does, and attach it to that record.',
  keywords: TEMPLATE_KEYWORDS,
  toolset: 'files',
  effect: 'create',
  example: { template: 'invoice.docx', entity_name: 'Deals', record_ids: '1,2' },
  input: {
    ...templateInput,
    field_name: shortText.optional().describe('Needed if there are several file fields'),
  },
  async plan({ field_name: field, ...request }, context) {
    const entity = request.entity_name;
    const { documents, empty } = await (
      await import('./templates/fill-documents.js')
    ).fillDocuments(context, request);
    await context.claim(entity, request.record_ids);
    const plans: Awaited<ReturnType<typeof planUploads>>[] = [];
    for (const { id, name, bytes } of documents) {
      const file = heldFile(name, bytes);
      plans.push(
        await planUploads(context, { entity, id, field }, [{ ...file, shown: nameAndSize(file) }]),
      );
    }
    const [first, ...others] = plans;
    return {
      target:
        first && others.length === 0
          ? first.target
          : { entity, id: null, title: `${plans.length} records` },
      async *steps() {
        const attached = [];
        for (const plan of plans)
          attached.push({ record_id: plan.target.id, file: yield* plan.steps() });
        return { attached, empty };
      },
    };
  },
});
