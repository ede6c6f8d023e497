import type { Json, JsonObject } from '../json.js';
import { objectOr, objectsIn, textAt, valueAt } from '../json.js';
import type { CallContext } from '../operation/call-context.js';
import { readOrder } from '../query/order.js';
import { readRows } from '../query/read-rows.js';
import { textsOf } from '../schema/titles.js';
import type { AutomationTable } from './find-tables.js';
import { automationTable, columnOf, findTable, projectionOfColumns } from './find-tables.js';
import type { Graph } from './graph.js';
import { graphOf } from './graph.js';

export type NodeType = { type: string; trigger: boolean; required: string[]; parameters: Json };

export interface NodeCatalogue {
  source: 'catalogue' | 'existing automations' | 'built-in';
  types: NodeType[];
}

const SOURCE_NOTES = {
  catalogue: "Node types are from the tenant's own catalogue.",
  'existing automations':
    "Node types are those seen in the tenant's automations, with example parameters. Others may exist.",
  'built-in':
    'Node types are from a small built-in list, all assumed: the tenant has no catalogue and no automation to learn from.',
};

export const looksLikeTrigger = (type: string): boolean => /trigger/i.test(type);

const builtIn = (type: string, parameters: JsonObject): NodeType => ({
  type,
  trigger: looksLikeTrigger(type),
  required: Object.keys(parameters),
  parameters,
});

/** Our guesses, not the platform's names. */
const BUILT_IN = [
  builtIn('trigger.recordCreated', { entity: 'Tasks' }),
  builtIn('trigger.recordUpdated', { entity: 'Tasks' }),
  builtIn('trigger.schedule', { cron: '0 9 * * 1' }),
  builtIn('logic.condition', { field: 'title', comparator: '=', value: 'Example' }),
  builtIn('action.createRecord', { entity: 'Tasks', values: { title: 'Example' } }),
  builtIn('action.updateRecord', { entity: 'Tasks', values: { title: 'Example' } }),
];

/** From a JSON Schema, or from a list of `{name, required}`. */
function requiredIn(parameters: Json): string[] {
  const listed = objectsIn(parameters)
    .filter(({ required }) => required === true)
    .map(({ name }) => name);
  return [...listed, ...[valueAt(parameters, 'required') ?? []].flat()].flatMap(textsOf);
}

async function fromCatalogue(context: CallContext): Promise<NodeType[]> {
  const schema = await findTable(context, 'automationNodeTypes');
  const name = schema && columnOf(schema, ['type', 'key', 'code', 'name'], 'text');
  if (!schema || name === undefined) return [];
  const [shape, trigger] = [
    columnOf(schema, ['parameters', 'parametersSchema', 'schema'], 'json'),
    columnOf(schema, ['isTrigger'], 'boolean'),
  ];
  const kind = columnOf(schema, ['kind', 'category'], 'text');
  const rows = await readRows(
    context,
    schema.name,
    { defaults: projectionOfColumns(name, shape, trigger, kind) },
    { limit: 2000, offset: 0 },
  );
  return rows.map((row) => {
    const [type, parameters] = [textAt(row, name) ?? '', row[shape ?? ''] ?? null];
    const isTrigger =
      row[trigger ?? ''] === true || looksLikeTrigger(`${type} ${textAt(row, kind ?? '') ?? ''}`);
    return { type, trigger: isTrigger, required: requiredIn(parameters), parameters };
  });
}

export async function storedGraphs(context: CallContext, table: AutomationTable): Promise<Json[]> {
  const rows = await readRows(context, table.schema.name, {
    defaults: { [table.graph]: true },
    order: readOrder('updatedAt:desc'),
  });
  return rows.map((row) => row[table.graph] ?? null);
}

function learnt(graphs: Graph[]): NodeType[] {
  const nodes = graphs.flatMap((graph) => graph.nodes);
  const starts = graphs.flatMap(({ nodes: own, edges }) =>
    own.filter(
      ({ id }) =>
        edges.some(({ source }) => source === id) && !edges.some(({ target }) => target === id),
    ),
  );
  return [...new Set(nodes.map(({ type }) => type))].sort().map((type) => {
    const uses = nodes.filter((node) => node.type === type);
    const parameters = uses.reduce(
      (all, node) => ({ ...node.parameters, ...all }),
      objectOr(undefined),
    );
    // One use cannot tell a needed parameter from an optional one.
    const required =
      uses.length < 2
        ? []
        : Object.keys(parameters).filter((key) =>
            uses.every((node) => node.parameters[key] != null),
          );
    return {
      type,
      trigger: looksLikeTrigger(type) || uses.every((node) => starts.includes(node)),
      required,
      parameters,
    };
  });
}

async function find(context: CallContext): Promise<NodeCatalogue> {
  const catalogued = await fromCatalogue(context);
  if (catalogued.length > 0) return { source: 'catalogue', types: catalogued };
  const hasTable = (await findTable(context, 'automations')) !== undefined;
  const seen = hasTable
    ? learnt((await storedGraphs(context, await automationTable(context))).map(graphOf))
    : [];
  return seen.length > 0
    ? { source: 'existing automations', types: seen }
    : { source: 'built-in', types: BUILT_IN };
}

export async function nodeCatalogue(context: CallContext): Promise<NodeCatalogue> {
  const catalogue = await find(context);
  context.note(SOURCE_NOTES[catalogue.source]);
  return catalogue;
}
