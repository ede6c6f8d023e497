import { hasCode, invalidArgument, SuppaError } from '../../base/errors.js';
import { entityName, recordId } from '../../core/call/argument-types.js';
import type { ReadContext } from '../../core/call/call-context.js';
import type { Arguments } from '../../core/call/define-operation.js';
import type { Target } from '../../core/call/plan.js';
import { getRow } from '../../core/read/read-rows.js';
import { readableProjection, titleOf, titleProjection } from '../../core/read/titles.js';
import type { Projection } from '../../platform/projection.js';
import { taskArguments, taskId } from './task-names.js';

export const threadArguments = {
  ...taskArguments,
  entity_name: entityName.optional().describe('With record_id, for a record that is no task'),
  record_id: recordId.optional(),
};

export interface Thread {
  /** The record that the comments are on. */
  owner: Target & { id: number };
  /** The entity that holds them. */
  entity: string;
  fields: Projection;
}

async function ownerOf(
  context: ReadContext,
  args: Arguments<typeof threadArguments>,
): Promise<{ entity: string; id: number }> {
  const { entity_name, record_id } = args;
  const namesTask = (args.task_id ?? args.task) !== undefined;
  if (namesTask && record_id === undefined && (entity_name ?? 'Tasks') === 'Tasks') {
    return { entity: 'Tasks', id: await taskId(context, args) };
  }
  if (!namesTask && entity_name !== undefined && record_id !== undefined) {
    return { entity: entity_name, id: record_id };
  }
  throw invalidArgument(
    'The call does not name exactly one record.',
    'Give task_id, or else entity_name and record_id.',
  );
}

export async function openThread(
  context: ReadContext,
  args: Arguments<typeof threadArguments>,
): Promise<Thread> {
  const { schemas } = context;
  const { entity, id } = await ownerOf(context, args);
  const schema = await schemas.of(entity);
  const row = await getRow(context, entity, id, { defaults: titleProjection(schema) });
  return {
    owner: { entity, id, title: titleOf(row, schema, context.language) },
    ...(await commentsOf(context, entity)),
  };
}

/** Where an entity's comments are, and what to show of them. */
export async function commentsOf(
  { schemas }: ReadContext,
  entity: string,
): Promise<Omit<Thread, 'owner'>> {
  const commentsEntity = await schemas.commentsEntity(entity);
  const comments = await schemas.of(commentsEntity).catch((error: unknown) => {
    if (!hasCode(error, 'unknown_entity')) throw error;
    throw new SuppaError(
      'unknown_entity',
      `${entity} has no comments here: ${commentsEntity}, where they are assumed to be, does not exist.`,
      `Check with describe_entity that ${entity} has the option comments. If it has, set entities.comments in the tenant's profile.`,
    );
  });
  const shown = comments.fields.filter(({ name }) =>
    ['content', 'user', 'createdAt'].includes(name),
  );
  return {
    entity: commentsEntity,
    fields: await readableProjection(shown, schemas),
  };
}
