import { forPerson } from '../../base/notices.js';
import type { PlanContext } from '../../core/call/call-context.js';
import type { Plan } from '../../core/call/plan.js';
import { planDelete } from '../../core/write/plan-delete.js';
import { where } from '../../platform/filters.js';
import type { Row } from '../../ports/records-api.js';

const FATE = {
  Docs: {
    en: 'The tenant may delete them with it. Restoring the doc brings them back.',
    uk: 'Suppa може видалити їх разом із ним. Відновлення документа поверне їх.',
  },
  Pages: {
    en: 'They are not deleted, but may be hidden until it is restored.',
    uk: 'Їх не буде видалено, але вони можуть бути приховані до її відновлення.',
  },
};

/** Only the one row is sent for deletion, so that restoring it brings everything back as it was. */
export async function planDeleteHolder(
  context: PlanContext,
  entity: 'Docs' | 'Pages',
  id: number,
): Promise<Plan<Row>> {
  const plan = await planDelete(context, entity, id);
  const filters = [where(entity === 'Docs' ? 'doc.id' : 'parent.id', '=', id)];
  const count = await context.records.count('Pages', { filters });
  const warning = forPerson(
    'risk',
    `It holds ${count} page${count === 1 ? '' : 's'}. ${FATE[entity].en}`,
    `Сторінок усередині: ${count}. ${FATE[entity].uk}`,
  );
  return { ...plan, explain: () => ({}), warnings: count > 0 ? [warning] : [] };
}
