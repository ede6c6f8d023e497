import {
  date,
  file,
  files,
  flag,
  html,
  integer,
  json,
  manyOf,
  numeric,
  oneOf,
  ownedRows,
  text,
  timestamp,
  titled,
  toMany,
  toOne,
} from './field-specs.js';
import type { EntitySpec } from './model.js';

/** What the demo company built for itself. */
export const CLIENT_ENTITIES: EntitySpec[] = [
  {
    name: 'Companies',
    ...titled('Companies', 'Компанії'),
    initiator: 'client',
    titleField: 'name',
    fields: [
      text('name', { ...titled('Name', 'Назва'), notNull: true, maxLength: 120 }),
      text('taxId', { ...titled('Tax ID', 'ЄДРПОУ'), unique: true, minLength: 8, maxLength: 10 }),
      text('email', { ...titled('Email', 'Пошта'), subType: 'email' }),
      text('city', titled('City', 'Місто')),
    ],
  },
  {
    name: 'Deals',
    ...titled('Deals', 'Угоди'),
    initiator: 'client',
    titleField: 'title',
    options: { comments: true },
    fields: [
      text('title', { ...titled('Title', 'Назва'), notNull: true }),
      text('code', titled('Code', 'Код')),
      numeric('amount', titled('Amount', 'Сума')),
      integer('probability', {
        ...titled('Probability', 'Ймовірність'),
        minValue: 0,
        maxValue: 100,
      }),
      flag('isKey', titled('Key deal', 'Ключова угода')),
      oneOf('stage', 'Deals.stage', titled('Stage', 'Етап')),
      // The group of an enum need not be named after its field.
      manyOf('channels', 'salesChannel', titled('Channels', 'Канали')),
      toOne('owner', 'Users', titled('Owner', 'Відповідальний')),
      toOne('company', 'Companies', titled('Company', 'Компанія')),
      toMany('tags', 'Tags', titled('Tags', 'Теги')),
      date('expectedClose', titled('Expected close', 'Очікуване закриття')),
      timestamp('closedAt', titled('Closed at', 'Дата закриття')),
      html('notes', titled('Notes', 'Нотатки')),
      json('meta'),
      files('attachments', titled('Attachments', 'Вкладення')),
      file('contract', titled('Contract', 'Договір')),
      { ...ownedRows('items', 'DealsItems', 'owner'), initiator: 'system' },
    ],
  },
  {
    name: 'DealsItems',
    ...titled('Deal items', 'Позиції угоди'),
    initiator: 'client',
    parentEntity: 'Deals',
    titleField: 'product',
    fields: [
      toOne('owner', 'Deals', { notNull: true, initiator: 'system' }),
      text('product', { ...titled('Product', 'Товар'), notNull: true }),
      integer('quantity', { ...titled('Quantity', 'Кількість'), isOnlyPositive: true }),
      numeric('price', titled('Price', 'Ціна')),
    ],
  },
  {
    // Its routes contain the word "delete", which a guard against erasure must let through.
    name: 'DeleteRequests',
    ...titled('Delete requests', 'Запити на видалення'),
    initiator: 'client',
    titleField: 'title',
    fields: [
      text('title', { ...titled('Title', 'Назва'), notNull: true }),
      text('reason', titled('Reason', 'Причина')),
    ],
  },
];
