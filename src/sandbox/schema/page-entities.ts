import {
  file,
  files,
  flag,
  html,
  icon,
  json,
  ownedRows,
  text,
  titled,
  toMany,
  toOne,
} from './field-specs.js';
import type { EntitySpec, FieldSpec } from './model.js';

const SHARED_FIELDS: FieldSpec[] = [
  text('title', { ...titled('Title', 'Назва'), notNull: true }),

  file('coverImage'),
  flag('isPublic'),
  flag('isArchived'),
  flag('isTemplate'),
  toOne('createdBy', 'Users'),
  ...['admin', 'edit', 'view'].flatMap((right) => [
    toMany(`${right}Users`, 'Users'),
    toMany(`${right}Groups`, 'UserGroups'),
  ]),
];

export const PAGE_ENTITIES: EntitySpec[] = [
  {
    name: 'Docs',
    ...titled('Docs', 'Документи'),
    titleField: 'title',
    fields: [
      ...SHARED_FIELDS,
      html('description', titled('Description', 'Опис')),
      icon('icon'),
      ownedRows('pages', 'Pages', 'doc'),
    ],
  },
  {
    name: 'Pages',
    ...titled('Pages', 'Сторінки'),
    titleField: 'title',
    fields: [
      ...SHARED_FIELDS,
      text('description', titled('Description', 'Опис')),
      text('icon'),
      toOne('doc', 'Docs'),
      toOne('parent', 'Pages'),
      text('status'),
      flag('shouldBeIndexed'),
    ],
  },
  {
    name: 'PageBlocks',
    title: null,
    fields: [
      toOne('page', 'Pages', { notNull: true }),
      toOne('parent', 'PageBlocks'),
      ownedRows('children', 'PageBlocks', 'parent'),
      text('externalId'),
      text('type', { notNull: true }),
      json('properties'),
      json('format'),
      files('attachments'),
    ],
  },
];
