import { hasCode } from '../../../base/errors.js';
import { listSome, quote } from '../../../base/text/quote.js';
import type { PlanContext } from '../../../core/call/call-context.js';
import type { Steps } from '../../../core/call/plan.js';
import { MENU_ITEMS, WORKSPACES } from '../../../platform/entity-names.js';
import { missingSecrets, withoutSecrets, withSecretsOf } from '../../automations/graph-secrets.js';
import { menuLink } from '../navigation.js';
import type { Change } from './change.js';
import { diffSurroundings } from './diff-surroundings.js';
import { withIds } from './graph-references.js';
import { writeModelAutomation } from './model-automations.js';
import { readFormIds } from './model-forms.js';
import {
  menuColumns,
  roleIds,
  workspaceColumns,
  writeRow,
  type FormIds,
} from './model-navigation.js';
import { menuEntries, workspaceKey, type SchemaModel } from './model.js';
import { readSurroundings, type StoredSurroundings } from './read-surroundings.js';

const UNREADABLE = 'those of the tenant cannot be read';

const under = <One extends { key: string }>(
  all: One[] | undefined,
  key: string | undefined,
): One | undefined => all?.find((one) => one.key === key);

/** A link is something that people click, so a file may give only what add_menu_item takes. */
const whyNoLink = (link: string | undefined, old: string | undefined): string | undefined =>
  link === undefined || link === old || menuLink.safeParse(link).success
    ? undefined
    : `${quote(link)} is neither an http or https address nor a path`;

/** The workspaces, menu items and automations of a plan. They come last, since they point at all the rest. */
export class SurroundingsPlan {
  private constructor(
    private readonly context: PlanContext,
    private readonly wanted: SchemaModel,
    private readonly stored: StoredSurroundings,
    private readonly formIds: FormIds,
  ) {}

  static async of(context: PlanContext, wanted: SchemaModel): Promise<SurroundingsPlan> {
    const hasNavigation = [wanted.workspaces, wanted.menus].some((all = []) => all.length > 0);
    const formIds = hasNavigation ? await readFormIds(context) : new Map<string, number>();
    const stored = await readSurroundings(context, formIds, wanted);
    return new SurroundingsPlan(context, wanted, stored, formIds);
  }

  /** For the preview, in which a secret that the file leaves as it is must not seem to change. */
  get present(): StoredSurroundings['model'] {
    const automations = this.stored.model.automations?.map((one) => {
      const wanted = this.wanted.automations?.find(({ name }) => name === one.name)?.graph;
      const keepsSecrets = wanted !== undefined && missingSecrets(wanted).length > 0;
      return one.graph && keepsSecrets ? { ...one, graph: withoutSecrets(one.graph) } : one;
    });
    return { ...this.stored.model, automations };
  }

  /** No removals: what only the tenant has is not the model's concern, as with entities and forms. */
  changes(): Change[] {
    const { workspaces = [], menus = [], automations = [] } = this.stored.model;
    return diffSurroundings(this.wanted, { workspaces, menus, automations }).filter(
      ({ op }) => op !== 'remove',
    );
  }

  /** Why the change cannot be made, given those accepted before it. */
  async obstacle({ about, key = '' }: Change, accepted: Change[]): Promise<string | undefined> {
    if (about === 'automation') return this.automationObstacle(key);
    return about === 'workspace'
      ? this.workspaceObstacle(key, accepted)
      : this.menuObstacle(key, accepted);
  }

  private missingForm(keys: (string | undefined)[], accepted: Change[]): string | undefined {
    const coming = accepted.filter(({ about }) => about === 'form');
    const missing = keys.find(
      (key) => key !== undefined && !this.formIds.has(key) && !under(coming.map(keyed), key),
    );
    return missing === undefined ? undefined : `there is no form ${missing}`;
  }

  private workspaceObstacle(key: string, accepted: Change[]): string | undefined {
    if (!this.stored.workspaces) return UNREADABLE;
    const item = this.wanted.workspaces?.find((one) => workspaceKey(one) === key);
    return (
      whyNoLink(item?.defaultRoute, under(this.stored.workspaces, key)?.item.defaultRoute) ??
      this.missingForm([item?.sidebarForm, item?.filterForm], accepted)
    );
  }

  private async menuObstacle(key: string, accepted: Change[]): Promise<string | undefined> {
    const { menus } = this.stored;
    const entry = under(menuEntries(this.wanted.menus), key);
    if (!menus || !entry) return UNREADABLE;
    const { item, parent } = entry;
    const coming = accepted.filter(({ about }) => about === 'menu item').map(keyed);
    if (parent !== undefined && !under([...menus, ...coming], parent))
      return `there is no menu item ${parent}`;
    try {
      await roleIds(this.context, item.roles);
    } catch (error) {
      if (!hasCode(error, 'not_found', 'ambiguous', 'unknown_field')) throw error;
      return error.message;
    }
    return (
      whyNoLink(item.href, under(menus, key)?.item.href) ?? this.missingForm([item.form], accepted)
    );
  }

  private async automationObstacle(key: string): Promise<string | undefined> {
    if (!this.stored.automations) return UNREADABLE;
    const old = under(this.stored.automations, key)?.item;
    const graph = this.wanted.automations?.find(({ name }) => name === key)?.graph;
    if (!graph) return old ? undefined : 'it has no graph';
    if (old && !old.graph) return 'its graph here has a shape that cannot be read';
    const lacking = missingSecrets(withSecretsOf(graph, old?.graph));
    if (lacking.length > 0)
      return `the file leaves out the secret ${listSome(lacking)}: put a value in its place`;
    const faults: string[] = [];
    await withIds(this.context, graph, this.wanted.entities, (place) => {
      if (typeof place === 'string') faults.push(place);
      return Promise.resolve(null);
    });
    return faults.sort()[0];
  }

  async *steps(accepted: Change[]): Steps<void> {
    const { context, wanted, stored } = this;
    const isDue = (about: Change['about'], key: string): boolean =>
      accepted.some((change) => change.about === about && change.key === key);
    const kinds = accepted.map(({ about }) => about);
    const linksNewForms =
      kinds.includes('form') && (kinds.includes('workspace') || kinds.includes('menu item'));
    const forms = linksNewForms ? await readFormIds(context) : this.formIds;
    for (const item of wanted.workspaces ?? []) {
      const key = workspaceKey(item);
      if (isDue('workspace', key))
        yield* writeRow(
          WORKSPACES,
          workspaceColumns(item, forms),
          under(stored.workspaces, key)?.row,
        );
    }
    const ids = new Map(stored.menus?.map(({ key, id }) => [key, id]));
    for (const { key, parent, item } of menuEntries(wanted.menus)) {
      if (!isDue('menu item', key)) continue;
      const old = under(stored.menus, key);
      const columns = await menuColumns(context, item, forms, old?.item);
      const place = parent === undefined || old ? {} : { parent: { id: ids.get(parent) } };
      ids.set(key, yield* writeRow(MENU_ITEMS, { ...columns, ...place }, old?.row));
    }
    for (const item of wanted.automations ?? [])
      if (isDue('automation', item.name))
        yield* writeModelAutomation(
          context,
          item,
          wanted.entities,
          under(stored.automations, item.name)?.id,
        );
  }
}

function keyed({ key = '' }: Change): { key: string } {
  return { key };
}
