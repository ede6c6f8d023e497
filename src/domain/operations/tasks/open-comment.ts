import { idOf, textAt } from '../../base/json.js';
import { forPerson, type Remark } from '../../base/notices.js';
import { toLine } from '../../base/text/html-text.js';
import { clip } from '../../base/text/quote.js';
import { entityName, recordId } from '../../core/call/argument-types.js';
import type { PlanContext } from '../../core/call/call-context.js';
import type { Arguments } from '../../core/call/define-operation.js';
import type { Target } from '../../core/call/plan.js';
import { currentUser } from '../../core/read/current-user.js';
import { getRow } from '../../core/read/read-rows.js';
import type { Projection } from '../../platform/projection.js';
import { commentsOf } from './comment-thread.js';

export const commentArguments = {
  comment_id: recordId,
  entity_name: entityName.default('Tasks').describe('What the comment is on'),
};

interface OpenComment {
  target: Target & { id: number };
  content: string | null;
  fields: Projection;
  warnings: Remark[];
}

/** Claims a comment and reads it, for a call that changes it. */
export async function openComment(
  context: PlanContext,
  { comment_id: id, entity_name }: Arguments<typeof commentArguments>,
): Promise<OpenComment> {
  const { entity, fields } = await commentsOf(context, entity_name);
  await context.claim(entity, [id]);
  const [row, me] = await Promise.all([
    getRow(context, entity, id, { defaults: fields }),
    currentUser(context),
  ]);
  const content = textAt(row, 'content') ?? null;
  const author = textAt(row.user ?? null, 'fullName') ?? 'somebody else';
  return {
    target: { entity, id, title: clip(toLine(content ?? ''), 80) },
    content,
    fields,
    warnings:
      idOf(row.user) === me.id
        ? []
        : [
            forPerson(
              'risk',
              `This comment is by ${author}, not by you.`,
              `Цей коментар не ваш. Його автор: ${author}.`,
            ),
          ],
  };
}
