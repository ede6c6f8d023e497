import * as z from 'zod';
import { invalidArgument } from '../../base/errors.js';
import { textAt, type Json } from '../../base/json.js';
import { forAgent } from '../../base/notices.js';
import { clip, listSome } from '../../base/text/quote.js';
import { entityName, shortText } from '../../core/call/argument-types.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { compareWithMoment } from '../../core/read/day-filters.js';
import { linkTo } from '../../core/read/links.js';
import { readRows } from '../../core/read/read-rows.js';
import { titleOf, titleProjection } from '../../core/read/titles.js';
import { anyOf, where, type Filter } from '../../platform/filters.js';
import type { EntitySchema } from '../../ports/schema-api.js';
import { byId } from '../tasks/task-filters.js';
import { assigneeId, projectArgument, projectId } from '../tasks/task-names.js';
import { PERSON } from '../tasks/task-shape.js';
import {
  commentsOn,
  fromThreads,
  MOST_ENTITIES,
  readSources,
  refOf,
  usualEntities,
  visibleToKey,
} from './sources.js';

type Event = {
  event: string;
  at: string;
  id: string;
  title: string | null;
  url: string;
  by?: Json | undefined;
  text?: string;
};
type Scope = {
  during: (field: string) => Filter[];
  project: number | undefined;
  person: number | undefined;
  limit: number;
  /** Whether the caller chose the entities. */
  areNamed: boolean;
  /** Gathers the entities that point at no project or person, and so cannot be filtered by one. */
  unlinked: string[];
};

/** Each event's time, and the fields that may say who caused it. */
const EVENTS = [
  { event: 'closed', time: 'closedAt', actors: ['closedBy'] },
  { event: 'created', time: 'createdAt', actors: ['author', 'createdBy'] },
  { event: 'changed', time: 'updatedAt', actors: ['updatedBy'] },
];

const fieldsPointingAt = ({ fields }: EntitySchema, target: string): string[] =>
  fields
    .filter((field) => field.type === 'many-to-one' && field.relationTarget === target)
    .map(({ name }) => name);

/** Keeps the records that point at this one. Nothing, where the entity has no such field. */
function linkedTo(
  schema: EntitySchema,
  target: string,
  id: number | undefined,
  path = '',
): Filter[] | undefined {
  if (id === undefined) return [];
  if (schema.name === 'Projects' && target === 'Projects') return [where(`${path}id`, '=', id)];
  const fields = fieldsPointingAt(schema, target);
  return fields.length === 0
    ? undefined
    : [anyOf(...fields.flatMap((name) => byId(path + name, id)))];
}

async function recordEvents(context: ReadContext, entity: string, scope: Scope): Promise<Event[]> {
  const schema = await context.schemas.of(entity);
  const [ofProject, ofPerson] = [
    linkedTo(schema, 'Projects', scope.project),
    linkedTo(schema, 'Users', scope.person),
  ];
  if (!ofProject || !ofPerson) {
    if (!scope.areNamed) {
      scope.unlinked.push(entity);
      return [];
    }
    throw invalidArgument(
      `${entity} has no field that points at ${ofProject ? 'Users' : 'Projects'}.`,
      'Leave out that filter.',
    );
  }
  const filters = [...ofProject, ...ofPerson];
  const lists = EVENTS.filter(({ time }) => schema.fields.some(({ name }) => name === time)).map(
    async ({ event, time, actors }) => {
      const actor = actors.find((name) => fieldsPointingAt(schema, 'Users').includes(name));
      const rows = await readRows(
        context,
        entity,
        {
          filters: [...filters, ...scope.during(time)],
          order: [{ field: time, order: 'desc' }],
          defaults: { ...titleProjection(schema), [time]: true, ...(actor && { [actor]: PERSON }) },
        },
        { limit: scope.limit, offset: 0 },
      );
      return rows.map((row) => ({
        event,
        at: textAt(row, time) ?? '',
        id: refOf(entity, row.id),
        title: titleOf(row, schema, context.language),
        url: linkTo(context, entity, row.id),
        by: actor && row[actor],
      }));
    },
  );
  const events = (await Promise.all(lists)).flat();
  // Creating and closing stamp updatedAt too.
  const stamps = new Set(
    events.filter(({ event }) => event !== 'changed').map(({ id, at }) => id + at),
  );
  return events.filter(({ event, id, at }) => event !== 'changed' || !stamps.has(id + at));
}

async function commentEvents(
  context: ReadContext,
  entity: string,
  { during, project, person, limit }: Scope,
): Promise<Event[]> {
  const ofProject = linkedTo(await context.schemas.of(entity), 'Projects', project, 'owner.');
  if (!ofProject) return [];
  const filters = [...during('createdAt'), ...ofProject, ...byId('user', person)];
  return (await commentsOn(context, entity, { filters }, limit)).map(
    ({ owner, title, text, row }) => ({
      event: 'commented',
      at: textAt(row, 'createdAt') ?? '',
      id: refOf(entity, owner),
      title,
      url: linkTo(context, entity, owner),
      by: row.user,
      text: clip(text, 200),
    }),
  );
}

export const listActivity = defineOperation({
  name: 'list_activity',
  summary:
    'List what was created, changed, closed and commented since a time, newest first. It does not say which fields changed.',
  keywords:
    'happened recent news week yesterday digest активність сталося змінилося нового тиждень вчора',
  toolset: 'find',
  effect: 'read',
  example: { since: '-7d' },
  input: {
    since: shortText.describe('A date, monday or -7d'),
    until: shortText.optional(),
    project: projectArgument,
    person: shortText.optional().describe('A name, or "me": records that name them'),
    entity_names: z.array(entityName).min(1).max(MOST_ENTITIES).optional().describe('Only these'),
    limit: z.int().min(1).max(200).default(30),
  },
  async run(args, context) {
    const since = context.calendar.read(args.since, 'since', { past: true });
    const until =
      args.until === undefined
        ? undefined
        : context.calendar.read(args.until, 'until', { past: true });
    const during = (field: string): Filter[] => [
      compareWithMoment(field, '>=', since),
      ...(until ? [compareWithMoment(field, '<=', until)] : []),
    ];
    const [project, person] = await Promise.all([
      projectId(context, args),
      assigneeId(context, { assignee: args.person }),
    ]);
    const named = args.entity_names;
    const scope = {
      during,
      project,
      person,
      limit: args.limit + 1,
      areNamed: named !== undefined,
      unlinked: new Array<string>(),
    };
    const entities = await visibleToKey(context, [
      ...new Set(named ?? ['Tasks', 'Pages', ...(await usualEntities(context))]),
    ]);
    const [changes, comments] = await Promise.all([
      readSources(
        context,
        entities.map((entity) => [entity, () => recordEvents(context, entity, scope)]),
      ),
      fromThreads(context, entities, (entity) => commentEvents(context, entity, scope)),
    ]);
    const events = [...changes, ...comments].sort((a, b) => Date.parse(b.at) - Date.parse(a.at));
    context.note(
      forAgent(
        'left_out',
        `"changed" is a record's last change. The platform can keep a history of fields, but its route is not known here: see it in Suppa.`,
      ),
    );
    if (scope.unlinked.length > 0)
      context.note(
        forAgent(
          'left_out',
          `Left out, since no field of theirs names a project or a person: ${listSome(scope.unlinked.sort())}.`,
        ),
      );
    if (person !== undefined)
      context.note(
        forAgent(
          'hint',
          'These are their comments, and the events of records that name them, as assignee or author for instance, whoever acted. list_changes has what was changed from here.',
        ),
      );
    if (events.length > args.limit)
      context.note(forAgent('more_rows', 'There are earlier events: raise limit, or set until.'));
    return events.slice(0, args.limit);
  },
});
