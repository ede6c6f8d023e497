import type { Values } from '../store/table.js';
import { USER } from './people.js';
import type { Seeder } from './seeder.js';

type SeedElement = [field: string, type: string, props?: Values];

const DEAL_ELEMENTS: SeedElement[] = [
  ['title', 'text', { inputType: 'text', rules: ['required'] }],
  ['amount', 'text', { inputType: 'number', rules: ['numeric', 'decimalPlaces:2'] }],
  [
    'stage',
    'select',
    {
      items: {
        enum_id: 'Deals.stage',
        targetType: 'internal',
        targetEntityName: 'Enums',
        targetValueField: 'id',
        targetLabelField: 'title',
      },
      options: { valueIsObject: true, usePreLoadItemsFunction: true },
    },
  ],
  ['expectedClose', 'date', { typeDate: 'date' }],
];

const COMPANY_ELEMENTS: SeedElement[] = [
  ['name', 'text', { inputType: 'text', rules: ['required'] }],
  ['email', 'text', { inputType: 'email', rules: ['email'] }],
];

function layOut(seeder: Seeder, entity: string, elements: SeedElement[]): Values[] {
  return elements.map(([name, type, props], index) => {
    const field = seeder.tenant.table(entity).field(name);
    const place = { x: 1, y: index + 1 };
    return {
      id: `00000000-0000-4000-8000-${String(field.id).padStart(12, '0')}`,
      fieldId: name,
      name,
      type,
      label: field.title,
      position: { lg: place, sm: place, default: place },
      columns: { lg: { container: 1 } },
      rows: { lg: { container: 1 } },
      ...props,
    };
  });
}

function dataOf(seeder: Seeder, entity: string, formType: string, elements: SeedElement[]): Values {
  const formSettings = {
    id: 0,
    size: 'md',
    type: 'form',
    method: 'POST',
    formKey: '',
    endpoint: '',
    entityId: entity,
    formType,
    columnsNumber: 1,
    multilingual: false,
    useTransaction: true,
    showSubmitButton: false,
    validateOnChange: true,
    validateOnSubmit: true,
  };
  // Documented: both keys are spelt so.
  return { formShema: layOut(seeder, entity, elements), formSettings, formModul: '' };
}

export function seedForms(seeder: Seeder): void {
  const deals = seeder.named('Entities', 'Deals');
  const companies = seeder.named('Entities', 'Companies');
  seeder.add('Forms', {
    name: 'Deal card',
    alias: 'deal-card',
    type: 'elementForm',
    entity: deals,
    data: dataOf(seeder, 'Deals', 'elementForm', DEAL_ELEMENTS),
  });
  seeder.add('Forms', {
    name: 'Заявка з сайту',
    alias: 'site-request',
    type: 'webform',
    isPublic: true,
    entity: deals,
    lockedBy: { id: USER.taras },
    data: dataOf(seeder, 'Deals', 'webform', DEAL_ELEMENTS.slice(0, 2)),
  });
  // Assumed: the `schema` column holds a bare array of the same elements.
  seeder.add('Forms', {
    name: 'Company card',
    alias: 'company-card',
    type: 'elementForm',
    entity: companies,
    schema: layOut(seeder, 'Companies', COMPANY_ELEMENTS),
  });
}
