import { forPerson, type Remark } from '../../../base/notices.js';
import { listSome } from '../../../base/text/quote.js';
import type { CallContext } from '../../../core/call/call-context.js';
import type { Explanation } from '../../../core/call/plan.js';
import type { Left } from '../../../core/load/left-behind.js';
import type { Applied } from '../../schema/as-code/plan-schema.js';
import type { Backup } from '../../snapshots/backup.js';
import { noteGaps } from '../../snapshots/find-backup.js';
import type { Counterparts } from '../compare/counterparts.js';
import type { BackupScope, ScopeRequest } from '../compare/scope.js';
import type { BackupSource } from './backup-source.js';
import { COUNT_KINDS, type RestoreCounts, type RestoreRound } from './restore-round.js';

type EntityLine = Partial<RestoreCounts> & { entity: string };

export type Restored = {
  backup: string;
  made_at: string;
  entities: EntityLine[];
  /** By entity, how many records were added since, and stay. */
  added_since: Record<string, number>;
  left_behind: Left[];
  schema?: Applied;
};

/** Only the entities in which something happens, and only what happens there. */
export function linesOf(rounds: RestoreRound[]): EntityLine[] {
  const lines = new Map<string, EntityLine>();
  for (const round of rounds)
    for (const [entity, counts] of round.counts)
      for (const kind of COUNT_KINDS) {
        const line = lines.get(entity) ?? { entity };
        const isOutdated = kind === 'refused' && round !== rounds.at(-1);
        if (counts[kind] > 0 && !isOutdated)
          lines.set(entity, { ...line, [kind]: (line[kind] ?? 0) + counts[kind] });
      }
  return [...lines.values()];
}

/** `isBuilding` says that the schema is applied first, so that what it lacks so far is no loss. */
export function explanationOf(
  { left_behind: left, ...report }: Restored,
  { comparison, skipped }: BackupSource,
  isBuilding: boolean,
): Explanation {
  const created = skipped.map(({ entity }) => {
    const { rows = 0, deleted = 0 } = comparison.sides.before.countsOf(entity) ?? {};
    return { entity, created: rows - deleted };
  });
  const left_behind = isBuilding ? [] : left;
  const entities = [...report.entities, ...(isBuilding ? created : [])];
  const left_alone = report.schema?.left_alone ?? [];
  return {
    skipped: {
      unchanged: 0,
      refused: isBuilding
        ? 0
        : entities.reduce((sum, one) => sum + ('refused' in one ? (one.refused ?? 0) : 0), 0),
    },
    summary: { ...report, entities, left_behind },
    details: {
      new_records: isBuilding
        ? Object.fromEntries(created.map((one) => [one.entity, one.created]))
        : {},
      added_since: report.added_since,
      left_behind,
      left_alone,
    },
  };
}

const AFTER_SCHEMA = forPerson(
  'risk',
  'The schema is applied first. The records of new entities, and the values of new fields, are carried too, and are not listed here.',
  'Спершу буде застосовано схему. Записи нових сутностей і значення нових полів теж буде перенесено, хоча тут їх не показано.',
);

function pairingWarnings({ before, foundByTitle }: Counterparts): Remark[] {
  const [{ alias }, titled] = [before.context.tenant, listSome([...foundByTitle])];
  const elsewhere = forPerson(
    'risk',
    `The backup is of another tenant, ${alias}, so records are paired by their values and not by id.`,
    `Це копія іншого тенанта, ${alias}, тому записи зіставляються за значеннями, а не за id.`,
  );
  const byTitle = forPerson(
    'risk',
    `The backup lacks ${titled}, so links to them go by title alone, and may lead to a namesake.`,
    `У копії немає ${titled}, тому зв’язки з ними визначено лише за назвою, і вони можуть вести до однойменного запису.`,
  );
  return foundByTitle.size > 0 ? [elsewhere, byTitle] : [elsewhere];
}

export function restoreWarnings(
  { extras, comparison: { sides } }: BackupSource,
  isBuilding: boolean,
  ofSchema: Remark[] = [],
): Remark[] {
  const remade = [...extras.remade.values()].reduce((sum, ids) => sum + ids.size, 0);
  const erased = forPerson(
    'risk',
    `The tenant no longer has ${remade} of the records, even as deleted. They are made again, with new ids. If they are only hidden from you, that doubles them.`,
    `Записів, яких у Suppa немає навіть серед видалених: ${remade}. Їх буде створено знову з новими id. Якщо їх лише приховано від вас, вийдуть дублікати.`,
    { count: remade },
  );
  return [
    ...(sides.sharesIds ? [] : pairingWarnings(sides)),
    ...(isBuilding ? [AFTER_SCHEMA] : []),
    ...ofSchema,
    ...(remade > 0 ? [erased] : []),
  ];
}

export async function noteScope(
  context: CallContext,
  backup: Backup,
  scope: BackupScope,
  { entity_names: named }: ScopeRequest,
): Promise<void> {
  await noteGaps(context, backup);
  const others = backup.shapes.flatMap(({ entity }) =>
    scope.entities.includes(entity) ? [] : entity,
  );
  if (named || others.length === 0) return;
  context.note(
    forPerson(
      'left_out',
      `These are restored only if entity_names names them: ${listSome(others)}.`,
      `Ці сутності відновлюються, лише якщо назвати їх в entity_names: ${listSome(others)}.`,
    ),
  );
}
