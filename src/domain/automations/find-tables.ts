import { SuppaError } from '../errors.js';
import type { CallContext } from '../operation/call-context.js';
import type { AutomationEntity, EntitySchema } from '../ports/schema-api.js';
import type { Projection } from '../query/projection.js';
import { isToOne } from '../schema/field-kinds.js';
import { titleFieldOf } from '../schema/titles.js';

const LIKELY_NAMES: Record<AutomationEntity, RegExp> = {
  automations: /^(automations?|automations?workflows?|workflowautomations?)$/,
  automationRuns: /^automations?(workflows?)?(runs?|executions?)$/,
  automationSteps: /^automation\w*steps?$/,
  automationNodeTypes: /^automation\w*nodetypes?$/,
};

const bare = (name: string): string => name.toLowerCase().replaceAll('_', '');

export const isNamedLikeAutomations = (entity: string): boolean =>
  Object.values(LIKELY_NAMES).some((pattern) => pattern.test(bare(entity)));

export const isNamedLikeRuns = (entity: string): boolean =>
  [LIKELY_NAMES.automationRuns, LIKELY_NAMES.automationSteps].some((pattern) =>
    pattern.test(bare(entity)),
  );

/** The profile's name if it gives one, and otherwise the one entity that is named like this role. */
export async function findTable(
  { schemas }: CallContext,
  role: AutomationEntity,
): Promise<EntitySchema | undefined> {
  const guess = schemas.guessEntity(role);
  const names = (await schemas.entities()).map(({ name }) => name);
  if (guess.isFromProfile || names.includes(guess.name)) return schemas.of(guess.name);
  const [name, ...others] = names.filter((one) => LIKELY_NAMES[role].test(bare(one)));
  if (others.length > 0)
    throw new SuppaError(
      'ambiguous',
      `${[name, ...others].join(' and ')} could each hold ${role}.`,
      guess.howToCorrect,
    );
  return name === undefined ? undefined : schemas.of(name);
}

export async function requireTable(
  context: CallContext,
  role: AutomationEntity,
): Promise<EntitySchema> {
  const schema = await findTable(context, role);
  if (schema) return schema;
  const { name } = context.schemas.guessEntity(role);
  // Fails with the name of the setting that hides it.
  if (!(await context.isVisible(name))) return context.schemas.of(name);
  const message = `The schema of ${context.tenant.alias} shows no entity for ${role}: it may have none, or hide them from you.`;
  throw new SuppaError('unconfirmed', message, context.schemas.guessEntity(role).howToCorrect);
}

export function columnOf(
  { fields }: EntitySchema,
  names: string[],
  type?: string,
): string | undefined {
  return names.find((name) =>
    fields.some((field) => field.name === name && (type ?? field.type) === field.type),
  );
}

export function requireColumn(
  schema: EntitySchema,
  column: string | undefined,
  purpose: string,
): string {
  if (column !== undefined) return column;
  const message = `${schema.name} has no field that is known to hold ${purpose}. Its shape is assumed.`;
  throw new SuppaError(
    'unconfirmed',
    message,
    `describe_entity and the record tools can still reach ${schema.name}.`,
  );
}

export const relationTo = (schema: EntitySchema, target: string): string =>
  requireColumn(
    schema,
    schema.fields.find((field) => isToOne(field) && field.relationTarget === target)?.name,
    `its ${target} row`,
  );

export interface AutomationTable {
  schema: EntitySchema;
  name: string;
  graph: string;
  published: string | undefined;
  active: string | undefined;
  description: string | undefined;
}

export async function automationTable(context: CallContext): Promise<AutomationTable> {
  const schema = await requireTable(context, 'automations');
  const graph = columnOf(
    schema,
    ['draft', 'draftGraph', 'graph', 'definition', 'workflow', 'schema', 'data'],
    'json',
  );
  context.note(
    `That ${schema.name} holds the automations, and the shape of their graphs, are assumed.`,
  );
  return {
    schema,
    name: requireColumn(schema, titleFieldOf(schema), 'a name'),
    graph: requireColumn(schema, graph, 'a graph'),
    published: columnOf(
      schema,
      ['published', 'publishedGraph', 'publishedSnapshot', 'snapshot'],
      'json',
    ),
    active: columnOf(schema, ['isActive', 'active', 'isPublished', 'enabled'], 'boolean'),
    description: columnOf(schema, ['description']),
  };
}

export const projectionOfColumns = (...columns: (string | undefined)[]): Projection =>
  Object.fromEntries(columns.flatMap((column) => (column === undefined ? [] : [[column, true]])));
