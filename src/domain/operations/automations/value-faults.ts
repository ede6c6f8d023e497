import { hasCode, invalidArgument } from '../../base/errors.js';
import { entriesOf, idOf, objectOr, textAt, type Json, type JsonObject } from '../../base/json.js';
import { quote } from '../../base/text/quote.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { fieldAt } from '../../core/read/field-path.js';
import { entityIn, entityOfGraph } from '../../core/read/graph-values.js';
import { prepareFilters } from '../../core/read/prepare-filters.js';
import { relatedId } from '../../core/read/related-records.js';
import { plainValue } from '../../core/write/plain-values.js';
import { assertLinksExist, assertWithinLimits } from '../../core/write/row-checks.js';
import { assignmentsOf, storedValues } from '../../core/write/stored-values.js';
import { isEnum, isNumber, isTime, targetOf } from '../../platform/field-kinds.js';
import { where } from '../../platform/filters.js';
import type { Graph, GraphNode } from '../../ports/automations.js';
import type { FieldSchema } from '../../ports/schema-api.js';

const COMPARING = ['=', '!=', '<', '<=', '>', '>=', 'in', 'not in'] as const;

/** An expression or a placeholder is known only when the automation runs, and a title stands for a later id. */
export const isLiteral = (value: Json): boolean => !/\{\{|"\$|^""$/.test(JSON.stringify(value));

/** A node's value goes to the tenant as it stands, so what a write would convert must be spelt out. */
async function assertSpeltOut(
  context: ReadContext,
  field: FieldSchema,
  value: Json,
): Promise<void> {
  for (const item of [value].flat()) {
    const isIso = typeof item === 'string' && /^\d{4}-\d\d-\d\d/.test(item);
    if (isTime(field) && item !== null && !isIso)
      throw invalidArgument(
        `${field.name} is ${quote(item)}, which the tenant does not read as a time.`,
        "Give an ISO time, or an expression in ={{ }}, whose language only Suppa's own editor shows.",
      );
    if (targetOf(field) === undefined || isEnum(field) || item === null || idOf(item) !== undefined)
      continue;
    const id = await relatedId(context, field, item);
    throw invalidArgument(
      `${field.name} is the name ${quote(item)}, which the tenant does not look up.`,
      `Give {"id": ${id}}.`,
    );
  }
}

async function assertWritable(
  context: ReadContext,
  entity: string,
  field: FieldSchema,
  value: Json,
): Promise<void> {
  if (value === null && field.definition.required)
    throw invalidArgument(`${field.name} is required.`, 'Give it a value.');
  const values = await storedValues(
    context,
    await assignmentsOf(context, entity, { [field.name]: value }),
  );
  await assertWithinLimits(context, entity, values);
  await assertLinksExist(context, entity, [values]);
  await assertSpeltOut(context, field, value);
}

/** A pattern, or a comparator of the tenant's own, says nothing of which values exist. */
async function assertComparable(
  context: ReadContext,
  entity: string,
  field: FieldSchema,
  path: string,
  { comparator = '=', value = null }: JsonObject,
): Promise<void> {
  const known = COMPARING.find((one) => one === comparator);
  if (!known || value === null) return;
  await prepareFilters(context, entity, [where(path, known, value)]);
  await assertSpeltOut(context, field, value);
  if (isNumber(field))
    for (const item of [value].flat())
      await plainValue(context, { ...field, type: 'numeric' }, item, { current: undefined });
}

async function faultsOfNode(
  context: ReadContext,
  { id, parameters }: GraphNode,
  entity: string,
): Promise<string[]> {
  const faults: string[] = [];
  async function check(
    path: string,
    value: Json,
    assert: (field: FieldSchema) => Promise<void>,
  ): Promise<void> {
    const field = await fieldAt(context.schemas, entity, path);
    if (!field || !isLiteral(value)) return;
    await assert(field).catch((error: unknown) => {
      if (hasCode(error, 'invalid_argument', 'not_found', 'ambiguous', 'unknown_field', 'conflict'))
        faults.push(`${id}: ${error.message} ${error.next}`);
      else if (!hasCode(error, 'forbidden', 'refused_by_policy')) throw error;
    });
  }
  for (const [name, value] of entriesOf({
    ...objectOr(parameters.fields),
    ...objectOr(parameters.values),
  }))
    if (!name.includes('.'))
      await check(name, value, (field) => assertWritable(context, entity, field, value));
  const path = textAt(parameters.field ?? parameters.fieldName);
  if (path !== undefined)
    await check(path, parameters.value ?? null, (field) =>
      assertComparable(context, entity, field, path, parameters),
    );
  return faults;
}

/** What is wrong in the literal values that nodes write to fields, or compare fields with. */
export async function valueFaults(context: ReadContext, graph: Graph): Promise<string[]> {
  const faults = graph.nodes.map(async (node) => {
    const entity = entityIn(node) ?? entityOfGraph(graph);
    return entity === undefined || !isLiteral(entity) ? [] : faultsOfNode(context, node, entity);
  });
  return (await Promise.all(faults)).flat();
}
