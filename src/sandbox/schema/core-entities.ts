import {
  file,
  flag,
  icon,
  integer,
  json,
  text,
  titled,
  toMany,
  toOne,
  translated,
  SEARCHABLE,
} from './field-specs.js';
import type { EntitySpec } from './model.js';

/** Assumed name: the table behind `Forms.entity` and `Enums.entity`, one row per schema. */
export const ENTITIES: EntitySpec = {
  name: 'Entities',
  ...titled('Entities', 'Сутності'),
  titleField: 'name',
  firstId: 2817,
  fields: [text('name'), translated('title')],
};

export const CORE_ENTITIES: EntitySpec[] = [
  {
    name: 'Enums',
    title: null,
    titleField: 'title',
    firstId: 73_409,
    uniqueIndex: { name: 'enums_entityid_value_name_uindex', fields: ['entity', 'value', 'name'] },
    fields: [
      text('name', { notNull: true }),
      text('value', { notNull: true }),
      translated('title'),
      icon('icon'),
      toOne('entity', 'Entities'),
    ],
  },
  {
    name: 'Files',
    ...titled('Files', 'Файли'),
    titleField: 'fileName',
    // Assumed: mimeType, size and createdBy.
    fields: [
      text('fileName', { notNull: true }),
      text('filePath'),
      text('mimeType'),
      integer('size'),
      toOne('createdBy', 'Users'),
    ],
  },
  {
    name: 'Users',
    ...titled('Users', 'Користувачі'),
    titleField: 'fullName',
    fields: [
      text('firstName', { ...titled('First name', "Ім'я"), notNull: true }),
      text('lastName', titled('Last name', 'Прізвище')),
      text('fullName', { ...titled('Full name', "Повне ім'я"), ...SEARCHABLE }),
      text('position', titled('Position', 'Посада')),
      // Assumed: no source names a field for a person's address.
      text('email', titled('E-mail', 'Ел. пошта')),
      file('avatar'),
      toMany('roles', 'Roles', titled('Roles', 'Ролі')),
    ],
  },
  // Assumed: the names of the next two entities, and the members of a group.
  {
    name: 'Roles',
    ...titled('Roles', 'Ролі'),
    titleField: 'name',
    fields: [text('name', { notNull: true, unique: true })],
  },
  {
    name: 'UserGroups',
    ...titled('User groups', 'Групи користувачів'),
    titleField: 'title',
    fields: [text('title', { notNull: true }), toMany('users', 'Users')],
  },
  {
    name: 'Tags',
    ...titled('Tags', 'Теги'),
    titleField: 'name',
    fields: [text('name', { notNull: true })],
  },
  {
    name: 'Forms',
    ...titled('Forms', 'Форми'),
    titleField: 'name',
    fields: [
      text('name', { notNull: true, unique: true }),
      text('alias'),
      text('type'),
      flag('isPublic'),
      toOne('entity', 'Entities'),
      toOne('lockedBy', 'Users'),
      toOne('createdBy', 'Users'),
      // A layout lives in `data` (documented) or in `schema` (described).
      json('data'),
      json('schema'),
    ],
  },
];
