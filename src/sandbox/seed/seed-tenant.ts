import type { Dialect } from '../dialects.js';
import { CLIENT_ENTITIES } from '../schema/client-entities.js';
import { CORE_ENTITIES } from '../schema/core-entities.js';
import { FEATURE_ENTITIES } from '../schema/feature-entities.js';
import { PAGE_ENTITIES } from '../schema/page-entities.js';
import { TASK_ENTITIES } from '../schema/task-entities.js';
import { Tenant } from '../store/tenant.js';
import { seedAutomations } from './automations.js';
import { seedCustomFields } from './custom-fields.js';
import { seedDeals } from './deals.js';
import { seedFiles } from './files.js';
import { seedForms } from './forms.js';
import { growSeed, type Sizes } from './growth.js';
import { seedPages } from './pages.js';
import { seedPeople } from './people.js';
import { Seeder } from './seeder.js';
import { seedTasks } from './tasks.js';
import { seedWorkflows } from './workflows.js';

/** A small company, the same for the same `now`. */
export function seedTenant(
  now: () => Date,
  dealCount: number,
  dialects?: ReadonlySet<Dialect>,
  sizes: Sizes = {},
): Tenant {
  const tenant = new Tenant(now, dialects);
  for (const spec of [
    ...CORE_ENTITIES,
    ...TASK_ENTITIES,
    ...PAGE_ENTITIES,
    ...CLIENT_ENTITIES,
    ...FEATURE_ENTITIES,
  ]) {
    tenant.addEntity(spec);
  }
  const seeder = new Seeder(tenant);
  seedFiles(seeder);
  seedPeople(seeder);
  seedWorkflows(seeder);
  seedTasks(seeder);
  seedPages(seeder);
  seedDeals(seeder, dealCount);
  seedForms(seeder);
  seedCustomFields(seeder);
  seedAutomations(seeder);
  const href = '/workspace/sales';
  seeder.add('Workspace', { name: 'Sales', alias: 'sales', defaultRout: href });
  const parent = seeder.add('NavigationMenu', {
    name: { en: 'Sales', uk: 'Продажі' },
    href,
    isActive: true,
  });
  seeder.add('NavigationMenu', {
    name: { en: 'Deals', uk: 'Угоди' },
    href: '/entity/Deals',
    isActive: true,
    parent,
  });
  seeder.add('DeleteRequests', { title: 'Former client data', reason: 'The contract has ended' });
  seeder.add('DeleteRequests', { title: 'Тестові контакти', reason: 'Створені помилково' });
  growSeed(seeder, sizes);
  return tenant;
}
