import { addCustomFields, parkField } from '../custom-fields/columns.js';
import { valuesTable } from '../custom-fields/sets.js';
import type { Seeder } from './seeder.js';
import { CALLER_ID } from './seeder.js';

/** Companies in Kyiv have one custom field, and had another. Task 900 is there for the manual's example. */
export function seedCustomFields(seeder: Seeder): void {
  const { tenant } = seeder;
  const companies = tenant.table('Companies');
  companies.entity.options = { customFields: true };
  tenant.addFeatureTables(companies);
  const fields = ['district', 'metro'].map((name) => ({
    name,
    type: 'text' as const,
    options: {},
  }));
  const values = valuesTable(tenant, companies);
  addCustomFields({ tenant, userId: CALLER_ID, language: 'en' }, companies, {
    fields,
    contextField: 'city',
    contextValue: 'Київ',
  });
  parkField(tenant, values, 'metro');
  delete values.entity.stale;

  tenant.table('Projects').skipTo(2556);
  const project = seeder.add('Projects', { title: 'Trade fair' });
  tenant.table('Tasks').skipTo(900);
  seeder.add('Tasks', { title: 'Book the stand', project });
}
