import * as z from 'zod';
import { invalidArgument } from '../../base/errors.js';
import { textAt, type Json } from '../../base/json.js';
import { forAgent } from '../../base/notices.js';
import { clip } from '../../base/text/quote.js';
import { entityName, shortText } from '../../core/call/argument-types.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { compareWithMoment } from '../../core/read/day-filters.js';
import { linkTo } from '../../core/read/links.js';
import { readRows } from '../../core/read/read-rows.js';
import { titleOf, titleProjection } from '../../core/read/titles.js';
import { anyOf, where, type Filter } from '../../platform/filters.js';
import { byId } from '../tasks/task-filters.js';
import { assigneeId, projectArgument, projectId } from '../tasks/task-names.js';
import { PERSON } from '../tasks/task-shape.js';
import { MOST_ENTITIES, readSources, refOf, taskComments } from './sources.js';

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
};

/** Each event's time, and the fields that may say who caused it. */
const EVENTS = [
  { event: 'closed', time: 'closedAt', actors: ['closedBy'] },
  { event: 'created', time: 'createdAt', actors: ['author', 'createdBy'] },
  { event: 'changed', time: 'updatedAt', actors: ['updatedBy'] },
];

async function recordEvents(context: ReadContext, entity: string, scope: Scope): Promise<Event[]> {
  const schema = await context.schemas.of(entity);
  const pointingAt = (target: string): string[] =>
    schema.fields
      .filter((field) => field.type === 'many-to-one' && field.relationTarget === target)
      .map(({ name }) => name);
  const linked = (target: string, id: number | undefined): Filter[] => {
    if (id === undefined) return [];
    if (entity === 'Projects' && target === entity) return [where('id', '=', id)];
    const fields = pointingAt(target);
    if (fields.length === 0)
      throw invalidArgument(
        `${entity} has no field that points at ${target}.`,
        'Leave out that filter.',
      );
    return [anyOf(...fields.flatMap((name) => byId(name, id)))];
  };
  const filters = [...linked('Projects', scope.project), ...linked('Users', scope.person)];
  const lists = EVENTS.filter(({ time }) => schema.fields.some(({ name }) => name === time)).map(
    async ({ event, time, actors }) => {
      const actor = actors.find((name) => pointingAt('Users').includes(name));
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
  { during, project, person, limit }: Scope,
): Promise<Event[]> {
  const filters = [
    ...during('createdAt'),
    ...byId('owner.project', project),
    ...byId('user', person),
  ];
  return (await taskComments(context, { filters }, limit)).map(({ owner, title, text, row }) => ({
    event: 'commented',
    at: textAt(row, 'createdAt') ?? '',
    id: refOf('Tasks', owner),
    title,
    url: linkTo(context, 'Tasks', owner),
    by: row.user,
    text: clip(text, 200),
  }));
}

export const listActivity = defineOperation({
  name: 'list_activity',
  summary:
    'List what was created, changed, closed and commented since a time, newest first. The platform gives no field history.',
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
    entity_names: z
      .array(entityName)
      .min(1)
      .max(MOST_ENTITIES)
      .default(['Tasks'])
      .describe('Where to look'),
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
    const scope = { during, project, person, limit: args.limit + 1 };
    const sources = [...new Set(args.entity_names)].map(
      (entity): [string, () => Promise<Event[]>] => [
        entity,
        () => recordEvents(context, entity, scope),
      ],
    );
    if (args.entity_names.includes('Tasks'))
      sources.push(['comments', () => commentEvents(context, scope)]);
    const events = (await readSources(context, sources)).sort(
      (a, b) => Date.parse(b.at) - Date.parse(a.at),
    );
    context.note(
      forAgent(
        'left_out',
        `The platform gives no field history: "changed" is a record's last change, and does not say what changed.`,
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
