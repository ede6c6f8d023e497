import { codeNameOf } from './chosen-entities.js';
import {
  finalName,
  finalNames,
  isUnsettled,
  twinOf,
  type MigrationPlan,
  type Planned,
} from './migration-plan.js';

export type NamesReport = { renamed: string[]; recognised: string[]; questions: string[] };

type Entry = { item: Planned; original: string; label: string };

function entriesIn({ entities }: MigrationPlan): Entry[] {
  return entities.flatMap((entity) => [
    { item: entity, original: codeNameOf(entity), label: codeNameOf(entity) },
    ...(isUnsettled(entity) ? [] : entity.fields).map((item) => {
      const original = item.v1Name ?? item.name;
      return { item, original, label: `${finalName(entity)}.${original}` };
    }),
  ]);
}

/** What becomes of the names of 1.0. */
export function namesReport(plan: MigrationPlan): NamesReport {
  const report: NamesReport = { renamed: [], recognised: [], questions: [] };
  for (const { item, original, label } of entriesIn(plan)) {
    const twin = twinOf(item);
    if (isUnsettled(item))
      report.questions.push(`Is ${label} already there as ${(item.maybe ?? []).join(' or ')}?`);
    else if (twin !== undefined) report.recognised.push(`${label} → ${twin}`);
    else if (item.name !== original) report.renamed.push(`${label} → ${item.name}`);
  }
  return report;
}

/** Each remark starts with `Entity.field`, and was written before the entity was recognised. */
export function underFinalNames({ entities }: MigrationPlan, remarks: string[]): string[] {
  const nameOf = finalNames(entities);
  return remarks.map((remark) => remark.replace(/^\w+(?=\.)/, (name) => nameOf(name) ?? name));
}
