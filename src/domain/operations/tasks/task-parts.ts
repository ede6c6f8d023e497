import { SuppaError } from '../../base/errors.js';
import { objectsIn, textAt, type JsonObject } from '../../base/json.js';
import { forAgent } from '../../base/notices.js';
import { toLine } from '../../base/text/html-text.js';
import { clip } from '../../base/text/quote.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { listProjection } from '../../core/read/default-projection.js';
import { getRow, readRows, type RowQuery } from '../../core/read/read-rows.js';
import { where } from '../../platform/filters.js';
import { mergeProjections, type Projection } from '../../platform/projection.js';
import { PERSON } from './task-shape.js';

/** By their keys in the answer. No source names the fields behind these, so the tenant's schema does. */
const PARTS = { checklists: 'checklists', approvals: 'approves', time_entries: 'timeTracking' };

const LATEST_COMMENTS = 5;
const COMMENT_CHARS = 500;

async function partProjection(context: ReadContext, name: string): Promise<Projection> {
  const target = (await context.schemas.of('Tasks')).fields.find(
    (field) => field.name === name,
  )?.relationTarget;
  if (target === undefined || !(await context.isVisible(target))) return {};
  const schema = await context.schemas.of(target);
  const fields = schema.fields.filter(
    (field) => field.relationTarget !== 'Tasks' && field.name !== 'updatedAt',
  );
  return { [name]: await listProjection(context, { ...schema, fields }) };
}

async function readParts(context: ReadContext, id: number): Promise<JsonObject> {
  const projections = await Promise.all(
    Object.values(PARTS).map((name) => partProjection(context, name)),
  );
  const hasTotal = (await context.schemas.of('Tasks')).fields.some(
    ({ name }) => name === 'spentTimeTotal',
  );
  const defaults = projections.reduce(mergeProjections, hasTotal ? { spentTimeTotal: true } : {});
  const task = await getRow(context, 'Tasks', id, { defaults });
  const lists = Object.entries(PARTS).flatMap(([key, name]) =>
    objectsIn(task[name]).length > 0 ? [[key, task[name]] as const] : [],
  );
  if (task.spentTimeTotal != null || objectsIn(task[PARTS.time_entries]).length > 0)
    context.note(
      forAgent(
        'assumed',
        "Time spent is as the tenant stores it: the vendor's sources do not give its unit.",
      ),
    );
  return { ...Object.fromEntries(lists), spentTimeTotal: task.spentTimeTotal ?? undefined };
}

async function readComments(context: ReadContext, id: number): Promise<JsonObject> {
  const query: RowQuery = {
    filters: [where('owner.id', '=', id)],
    order: [{ field: 'createdAt', order: 'desc' }],
    defaults: { content: true, createdAt: true, user: PERSON },
  };
  const rows = await readRows(context, 'TasksComments', query, {
    limit: LATEST_COMMENTS + 1,
    offset: 0,
  });
  if (rows.length > LATEST_COMMENTS)
    context.note(forAgent('more_rows', 'It has older comments: get_comments reads them.'));
  const comments = rows.slice(0, LATEST_COMMENTS).map(({ content, ...comment }) => ({
    ...comment,
    text: clip(toLine(textAt(content) ?? ''), COMMENT_CHARS),
  }));
  return comments.length > 0 ? { latest_comments: comments } : {};
}

/** What hangs on a task. An empty list is left out, and one that cannot be read makes a note. */
export async function taskParts(context: ReadContext, id: number): Promise<JsonObject> {
  const unlessFailing = (what: string, reading: Promise<JsonObject>): Promise<JsonObject> =>
    reading.catch((error: unknown) => {
      if (!(error instanceof SuppaError) || error.code === 'cancelled') throw error;
      context.note(forAgent('left_out', `${what} could not be read. ${error.message}`));
      return {};
    });
  const [parts, comments] = await Promise.all([
    unlessFailing('Checklists, approvals and time entries', readParts(context, id)),
    unlessFailing('Comments', readComments(context, id)),
  ]);
  return { ...parts, ...comments };
}
