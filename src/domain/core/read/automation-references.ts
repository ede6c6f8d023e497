import { unlessRefused } from '../../base/errors.js';
import { idOf, textAt } from '../../base/json.js';
import { AUTOMATIONS } from '../../platform/entity-names.js';
import { isEnum, targetOf } from '../../platform/field-kinds.js';
import type { AutomationSummary, Graph } from '../../ports/automations.js';
import type { Row } from '../../ports/records-api.js';
import type { ReadContext } from '../call/call-context.js';
import { emailField } from './email-field.js';
import { fieldAt } from './field-path.js';
import { mapFieldValues } from './graph-values.js';
import { readListing } from './read-listing.js';
import { rowsById } from './read-rows.js';

/** An automation may name a person by the address to which it writes. */
async function addressesOf(context: ReadContext, target: string, ids: number[]): Promise<string[]> {
  const field = target === 'Users' && (await emailField(context.schemas, target));
  if (!field) return [];
  const read = (deletedScope?: 'all'): Promise<Map<number, Row>> =>
    rowsById(context, target, ids, { defaults: { [field]: true }, deletedScope });
  const users = (await unlessRefused(read('all'))) ?? (await read());
  return [...users.values()].flatMap((user) => textAt(user, field)?.toLowerCase() || []);
}

async function holdsId(
  context: ReadContext,
  graph: Graph,
  target: string,
  ids: number[],
): Promise<boolean> {
  const targets: (string | undefined)[] = [];
  await mapFieldValues(graph, async (entity, path, value) => {
    if (!ids.includes(idOf(value) ?? NaN)) return value;
    const field = await fieldAt(context.schemas, entity, path);
    if (field && !isEnum(field)) targets.push(path === 'id' ? entity : targetOf(field));
    return value;
  });
  return targets.includes(target);
}

/** The automations whose draft or running version names one of these records. */
export async function automationsNaming(
  context: ReadContext,
  target: string,
  ids: number[],
): Promise<AutomationSummary[]> {
  if (!(await context.isVisible(AUTOMATIONS))) return [];
  const [automations, addresses] = await Promise.all([
    readListing(context, context.codecs.automations.automations()),
    addressesOf(context, target, ids),
  ]);
  async function names(graph: Graph | undefined): Promise<boolean> {
    if (!graph) return false;
    const words = JSON.stringify(graph.nodes)
      .toLowerCase()
      .split(/[\s",;<>]+/);
    return (
      addresses.some((address) => words.includes(address)) || holdsId(context, graph, target, ids)
    );
  }
  const found: AutomationSummary[] = [];
  for (const { summary, draft, published } of automations)
    if ((await names(draft)) || (await names(published))) found.push(summary);
  return found;
}
