import { stringify } from 'safe-stable-stringify';
import type { JsonObject } from '../../../base/json.js';
import { listSome } from '../../../base/text/quote.js';
import { titleDiffers } from '../../../core/write/fields/field-differences.js';
import type { Graph } from '../../../ports/automations.js';
import { withSecretsOf } from '../../automations/graph-secrets.js';
import { isSameGraph } from '../../automations/stored-automation.js';
import { LOSES_DATA, paired, risksOf, type Change } from './change.js';
import { bareIdsIn } from './graph-references.js';
import {
  menuEntries,
  workspaceKey,
  type MenuEntry,
  type ModelAutomation,
  type ModelMenuItem,
  type ModelWorkspace,
  type Surroundings,
} from './model.js';

interface Kind<Item> {
  about: Change['about'];
  keyOf: (item: Item) => string;
  /** The properties that differ. */
  differing: (from: Item, to: Item) => string[];
  risk?: (from: Item | undefined, to: Item, differing: string[]) => string | undefined;
}

const differingKeys = (from: JsonObject, to: JsonObject): string[] =>
  Object.keys({ ...from, ...to }).filter((key) => stringify(from[key]) !== stringify(to[key]));

const WORKSPACE: Kind<ModelWorkspace> = {
  about: 'workspace',
  keyOf: workspaceKey,
  differing: differingKeys,
};

const ownColumns = (item: ModelMenuItem): JsonObject => ({
  ...item,
  name: undefined,
  items: undefined,
  isActive: item.isActive !== false,
  roles: item.roles?.toSorted() ?? [],
});

const MENU_ITEM: Kind<MenuEntry> = {
  about: 'menu item',
  keyOf: ({ key }) => key,
  differing: ({ item: from }, { item: to }) => [
    ...(titleDiffers(from.name, to.name) ? ['name'] : []),
    ...differingKeys(ownColumns(from), ownColumns(to)),
  ],
  risk: (_from, _to, differing) =>
    risksOf(differing.includes('roles') && 'other people would see it'),
};

const graphDiffers = (from: Graph | undefined, to: Graph): boolean =>
  !isSameGraph(from && withSecretsOf(from, to), withSecretsOf(to, from));

const AUTOMATION: Kind<ModelAutomation> = {
  about: 'automation',
  keyOf: ({ name }) => name,
  differing: (from, to) => [
    ...((from.description ?? '') === (to.description ?? '') ? [] : ['description']),
    ...(to.graph && graphDiffers(from.graph, to.graph) ? ['graph'] : []),
  ],
  risk(from, { graph }, differing) {
    if (!graph || (from && !differing.includes('graph'))) return undefined;
    const ids = bareIdsIn(graph);
    return risksOf(
      from?.isPublished === true && 'it is published, and its draft would be replaced',
      ids.length > 0 && `${listSome(ids)} may be the id of something else here`,
    );
  },
};

function changesOf<Item>(
  { about, keyOf, differing, risk }: Kind<Item>,
  wanted: Item[] | undefined,
  present: Item[] | undefined,
): Change[] {
  if (!wanted || !present) return [];
  return paired(wanted, present, keyOf).flatMap(([key, to, from]): Change[] => {
    const change = { about, entity: '', key };
    if (!to) return [{ op: 'remove', ...change, risk: LOSES_DATA }];
    if (!from) return [{ op: 'add', ...change, risk: risk?.(undefined, to, []) }];
    const keys = differing(from, to);
    return keys.length > 0
      ? [{ op: 'change', ...change, to: keys.join(', '), risk: risk?.(from, to, keys) }]
      : [];
  });
}

export function diffSurroundings(source: Surroundings, target: Surroundings): Change[] {
  const [wanted, present] = [source, target].map(({ menus }) => menus && menuEntries(menus));
  return [
    ...changesOf(WORKSPACE, source.workspaces, target.workspaces),
    ...changesOf(MENU_ITEM, wanted, present),
    ...changesOf(AUTOMATION, source.automations, target.automations),
  ];
}
