import { invalidArgument } from '../../../base/errors.js';
import { listSome } from '../../../base/text/quote.js';
import { TASK_VOCABULARY } from '../../../core/policy/entity-lists.js';
import type { Gap } from '../../snapshots/backup-format.js';
import { isKeptOtherwise, isSavedUnasked } from '../entity-kinds.js';
import type { LiveTenant } from '../live-tenant.js';

export interface ChosenEntities {
  entities: string[];
  /** Of every listed entity that has an owner. */
  owners: Record<string, string>;
  leftOut: Gap[];
}

const HIDDEN: Gap = { what: 'hidden entities and fields', reason: 'The settings hide them.' };

function platformGap(names: string[]): Gap[] {
  const reason =
    "They are the platform's own, and may be logs. Name one in entity_names to save it.";
  return names.length === 0 ? [] : [{ what: listSome(names, 100), reason }];
}

/** The named entities with their parts, or else all that hold the company's data. */
export async function chosenEntities(
  tenant: LiveTenant,
  names: string[] | undefined,
): Promise<ChosenEntities> {
  const { context, listed } = tenant;
  for (const name of names ?? []) {
    await context.schemas.of(name);
    if (isKeptOtherwise(name) || !listed.some((one) => one.name === name))
      throw invalidArgument(
        `${name} is not saved by itself.`,
        'Name the entities that use it: enum values, custom values and files come with those.',
      );
  }
  const lines = await Promise.all(
    listed.flatMap(({ name }) => (isKeptOtherwise(name) ? [] : tenant.lineOf(name))),
  );
  // On another tenant, a stage is told from its namesakes only by its workflow.
  const named = names?.includes('Tasks') ? [...names, ...TASK_VOCABULARY] : names;
  const isChosen = (line: string[]): boolean =>
    named
      ? line.some((name) => named.includes(name))
      : listed.some((one) => line.includes(one.name) && isSavedUnasked(one));
  const entitiesOf = (some: string[][]): string[] => some.map(([entity = '']) => entity);
  const others = names ? [] : entitiesOf(lines.filter((line) => !isChosen(line)));
  return {
    entities: entitiesOf(lines.filter(isChosen)),
    owners: Object.fromEntries(
      lines.flatMap(([entity = '', owner]) => (owner === undefined ? [] : [[entity, owner]])),
    ),
    leftOut: [...(context.hidesEntities ? [HIDDEN] : []), ...platformGap(others)],
  };
}
