import { Cron } from 'croner';
import { IANAZone } from 'luxon';
import { hasCode, invalidArgument, messageOf, unlessRefused } from '../../base/errors.js';
import { idOf, isJsonObject, textAt, type Json } from '../../base/json.js';
import { quote } from '../../base/text/quote.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { resolvePath } from '../../core/read/field-path.js';
import { mapFieldValues } from '../../core/read/graph-values.js';
import { labelRecords, relatedId } from '../../core/read/related-records.js';
import { plainValue } from '../../core/write/plain-values.js';
import { assertWithinLimits } from '../../core/write/row-checks.js';
import { isEnum, isOpaque, isTime, targetOf } from '../../platform/field-kinds.js';
import type { Graph } from '../../ports/automations.js';
import type { FieldSchema } from '../../ports/schema-api.js';

/** An expression or a placeholder is known only when the automation runs, and a title stands for a later id. */
const isLiteral = (value: Json): boolean =>
  value !== null &&
  !isJsonObject(value) &&
  !(typeof value === 'string' && /\{\{|^\$|^$/.test(value));

/** A node's value goes to the tenant as it stands, so what a write would convert must be spelt out. */
async function assertLink(
  context: ReadContext,
  field: FieldSchema,
  target: string,
  value: Json,
): Promise<void> {
  const id = await relatedId(context, field, value);
  if (isEnum(field)) return;
  if (idOf(value) === undefined)
    throw invalidArgument(
      `${field.name} is the name ${quote(value)}, which the tenant does not look up.`,
      `Give {"id": ${id}}.`,
    );
  await labelRecords(context, field, target, [id]);
}

function assertTime({ calendar }: ReadContext, { name }: FieldSchema, value: Json): void {
  if (typeof value === 'string' && /^\d{4}-\d\d-\d\d/.test(value)) calendar.read(value, name);
  else
    throw invalidArgument(
      `${name} is ${quote(value)}, which the tenant does not read as a time.`,
      'Give an ISO time, or an expression.',
    );
}

async function assertValue(
  context: ReadContext,
  entity: string,
  path: string,
  value: Json,
  isWritten: boolean,
): Promise<void> {
  const resolved = await unlessRefused(resolvePath(context.schemas, entity, path));
  const field = resolved && 'trail' in resolved ? resolved.field : undefined;
  if (!field || isOpaque(field)) return;
  const target = targetOf(field);
  if (target !== undefined) await assertLink(context, field, target, value);
  else if (isTime(field)) assertTime(context, field, value);
  else if (isWritten && path === field.name)
    await assertWithinLimits(context, entity, {
      [path]: await plainValue(context, field, value, { current: undefined }),
    });
}

/** What is wrong in the literal values that nodes write to fields, or compare fields with. */
export async function valueFaults(context: ReadContext, graph: Graph): Promise<string[]> {
  const faults: string[] = [];
  await mapFieldValues(graph, async (entity, path, value, { node, isWritten }) => {
    try {
      if (isLiteral(value)) await assertValue(context, entity, path, value, isWritten);
    } catch (error) {
      if (hasCode(error, 'invalid_argument', 'not_found', 'ambiguous'))
        faults.push(`${node}: ${error.message} ${error.next}`);
      else if (!hasCode(error, 'forbidden', 'refused_by_policy')) throw error;
    }
    return value;
  });
  return faults.sort();
}

function cronFault(cron: string): string | undefined {
  try {
    return new Cron(cron).nextRun() ? undefined : 'it never comes';
  } catch (error) {
    return messageOf(error).replace(/^CronPattern: |\.$/g, '');
  }
}

/** Assumed: a schedule is a usual cron pattern, read in an IANA zone. */
export function scheduleFaults({ nodes, settings }: Graph): string[] {
  const faults: string[] = [];
  for (const { id, parameters } of [...nodes, { id: 'settings', parameters: settings }]) {
    const [cron, zone] = [textAt(parameters, 'cron'), textAt(parameters, 'timezone')];
    const fault = cron !== undefined && isLiteral(cron) && cronFault(cron);
    if (fault) faults.push(`${id}: the cron ${quote(cron)} is wrong: ${fault}.`);
    if (zone !== undefined && isLiteral(zone) && !IANAZone.isValidZone(zone))
      faults.push(`${id}: ${quote(zone)} is no time zone, such as Europe/Kyiv.`);
  }
  return faults;
}
