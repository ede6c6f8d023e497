import type { JsonObject } from '../../base/json.js';

const label = (en: string, uk: string): JsonObject => ({ label: { en, uk } });
const text = (name: string, en: string, uk: string, more: JsonObject = {}): JsonObject => ({
  name,
  type: 'text',
  ...label(en, uk),
  ...more,
});
const group = (name: string, en: string, uk: string, schema: JsonObject[]): JsonObject => ({
  name,
  type: 'group',
  ...label(en, uk),
  columnsNumber: 2,
  schema,
});

const TITLE = text('title', 'Title', 'Назва', { rules: ['required'] });
const NOTES = { name: 'notes', type: 'richtext', ...label('Notes', 'Нотатки') };

/** Starting points made of documented elements. None is a form of the platform's own. */
export const TEMPLATES = new Map<string, JsonObject[]>(
  Object.entries({
    contact: [
      text('name', 'Name', "Ім'я", { rules: ['required'] }),
      text('email', 'Email', 'Пошта', { inputType: 'email', rules: ['required', 'email'] }),
      { name: 'send', type: 'button', buttonLabel: 'Send', submit: true },
    ],
    tabs: [
      {
        name: 'tabs',
        type: 'tabs',
        schema: [
          group('main', 'Main', 'Основне', [TITLE]),
          group('more', 'More', 'Додатково', [NOTES]),
        ],
      },
    ],
    conditional: [
      { name: 'isUrgent', type: 'checkbox', ...label('Urgent', 'Терміново') },
      text('reason', 'Reason', 'Причина', {
        rules: ['required'],
        conditions: [{ field: 'isUrgent', comparator: '=', value: true, action: 'show' }],
      }),
    ],
    dashboard: [
      { name: 'heading', type: 'static', tag: 'h2', content: 'Sales' },
      {
        name: 'chart',
        type: 'widget',
        widgetName: 'BaseChart',
        props: { config: { type: 'donutChart' } },
      },
    ],
  }),
);
