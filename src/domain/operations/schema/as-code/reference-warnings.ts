import { hasCode, SuppaError } from '../../../base/errors.js';
import { mapValues } from '../../../base/json.js';
import { forPerson, type Remark } from '../../../base/notices.js';
import { nearestHint } from '../../../base/text/nearest.js';
import { quote } from '../../../base/text/quote.js';
import type { ReadContext } from '../../../core/call/call-context.js';
import type { Graph } from '../../../ports/automations.js';
import { preFlight } from '../../automations/pre-flight.js';
import type { Change } from './change.js';
import { menuEntries, workspaceKey, type SchemaModel } from './model.js';

/** The checks read the tenant, which lacks these entities or their new fields as yet. They pass over an expression. */
function withExpressionsFor(entities: string[], graph: Graph): Graph {
  const nodes = graph.nodes.map((node) => ({
    ...node,
    parameters: mapValues(node.parameters, (value, key) =>
      ['entity', 'entityName'].includes(key) &&
      typeof value === 'string' &&
      entities.includes(value)
        ? `{{${value}}}`
        : value,
    ),
  }));
  return { ...graph, nodes };
}

async function graphWarnings(context: ReadContext, name: string, graph: Graph): Promise<Remark[]> {
  try {
    await preFlight(context, graph);
    return [];
  } catch (error) {
    if (!(error instanceof SuppaError) || error.code === 'cancelled') throw error;
    const verdict = hasCode(error, 'invalid_argument') ? 'has flaws' : 'could not be checked';
    // The refusal's opening says that nothing was written, and here the draft is.
    const faults = error.message.replace(/^Pre-flight failed[^.]*\. /, '');
    return [
      forPerson(
        'risk',
        `The automation ${quote(name)} ${verdict}: ${faults}`,
        `Автоматизація ${quote(name)} не пройшла перевірки: ${faults}`,
      ),
    ];
  }
}

function linkWarnings(owner: string, link: string | undefined, known: string[]): Remark[] {
  const entity = /^\/entity\/([^/?#]+)/.exec(link ?? '')?.[1];
  if (
    entity === undefined ||
    known.some((name) => [name, encodeURIComponent(name)].includes(entity))
  )
    return [];
  return [
    forPerson(
      'risk',
      `The ${owner} links to ${quote(link)}, and there is no such entity.${nearestHint(entity, known)}`,
      `Посилання ${quote(link)} веде до сутності, якої немає.`,
    ),
  ];
}

/** What is wrong in the automations and links that a plan writes. No refusal: a draft does not run, and a link harms nothing. */
export async function referenceWarnings(
  context: ReadContext,
  accepted: Change[],
  { workspaces = [], menus, automations = [] }: SchemaModel,
): Promise<Remark[]> {
  const isDue = (about: Change['about'], key: string): boolean =>
    accepted.some((change) => change.about === about && change.key === key);
  const reshaped = accepted
    .filter(
      ({ op, about, key }) =>
        ['entity', 'option', 'field', 'custom field'].includes(about) &&
        (op === 'add' || key === 'name'),
    )
    .map(({ entity }) => entity);
  const known = [...(await context.schemas.entities()).map(({ name }) => name), ...reshaped];
  const warnings = [
    ...workspaces
      .filter((item) => isDue('workspace', workspaceKey(item)))
      .flatMap(({ name, defaultRoute }) =>
        linkWarnings(`workspace ${quote(name)}`, defaultRoute, known),
      ),
    ...menuEntries(menus)
      .filter(({ key }) => isDue('menu item', key))
      .flatMap(({ key, item }) => linkWarnings(`menu item ${quote(key)}`, item.href, known)),
  ];
  for (const { name, graph } of automations)
    if (graph && isDue('automation', name))
      warnings.push(...(await graphWarnings(context, name, withExpressionsFor(reshaped, graph))));
  return warnings;
}
