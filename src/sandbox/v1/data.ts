type V1Row = Record<string, unknown>;

const APP = '5d0c7a52-1b7e-4c39-9a41-0e6f2b8d3c10';
const CONTRACTS = 'c1a4e7b0-3f52-4d86-8b19-7a2c5e9d0f31';
const PAYMENTS = 'f83b6d21-9c04-47ae-b5d3-1e7a4c0b8f62';
const PARTNERS = '27e9c5f3-6a81-4b0d-a2c7-d94f1b3e6a53';
const ACTS = '6e1d8a47-52b9-4f03-9c68-b07e3a5d21f4';
const OLD_TASKS = 'a40c92e5-7d16-4b8f-83a2-5f9e6c1d70b3';
const ORDERS = 'd52b7f90-48ac-4e13-b7d6-2c9e0a6f4b85';
const CONTRACT_STATUS = '9b2f4e68-d713-40c5-86ea-3c5d7f1a2b94';
/** An old enum has a number for an id. */
const SALES_CHANNELS = 17;

function entity(id: string, name: string, alias: string, extra: V1Row = {}): V1Row {
  const looks = { icon: 'folder', color: '#3b82f6' };
  return {
    id,
    name,
    alias,
    ...looks,
    builtin: false,
    allowed_in_relation: true,
    app_id: APP,
    entity_owner_id: null,
    ...extra,
  };
}

/** A built-in entity has its name for an id. */
function builtIn(id: string, name: string): V1Row {
  return entity(id, name, id, { builtin: true, app_id: null });
}

/** `kind` is `type/sub_type`. A plain field has its type in both. */
function prop(name: string, title: unknown, kind: string, extra: V1Row = {}): V1Row {
  const [type, subType = type] = kind.split('/');
  const flags = { system: false, readonly: false, required: 'never', multiple: false };
  return {
    name,
    title,
    type,
    sub_type: subType,
    ...flags,
    max_length: 0,
    precision: null,
    items: null,
    custom_enum: null,
    relation: null,
    ...extra,
  };
}

function relation(type: string, id: string, name: string, label: string): V1Row {
  return {
    sub_type: type,
    multiple: type === 'many-to-many',
    relation: {
      relation_type: type,
      relation_target_entity_id: id,
      relation_target_entity_name: name,
      label_prop: label,
    },
  };
}

/** Gives props their ids, and adds the system props and the row that is no field at all. */
function propsOf(entityId: string, own: V1Row[]): [string, V1Row[]] {
  const system = { system: true, readonly: true };
  const props = [
    prop('id', 'ID', 'UUID', system),
    prop('created_at', 'Created', 'DateTime', system),
    ...own,
  ];
  const prefix = (entityId.includes('-') ? entityId : APP).slice(0, -2);
  const rows = props.map((row, index) => ({ id: prefix + String(index).padStart(2, '0'), ...row }));
  return [
    entityId,
    [...rows, { id: 'entity_options', ...prop('entity_options', 'Options', 'json') }],
  ];
}

// Assumed: `entity_owner_id` marks a tabular part. The vendor's clients disagree on whether `name`
// or `alias` is the one for people, so both occur.
export const V1_ENTITIES: V1Row[] = [
  builtIn('SmartUser', 'Користувачі'),
  builtIn('Tags', 'Теги'),
  builtIn('UserGroup', 'Групи користувачів'),
  entity(CONTRACTS, 'Договори', 'Contracts'),
  entity(PAYMENTS, 'Графік платежів', 'ContractPayments', {
    entity_owner_id: CONTRACTS,
    allowed_in_relation: false,
  }),
  entity(PARTNERS, 'Partners', 'Partners'),
  // No name that 2.0 takes: the first is Cyrillic and too long, and the second is the platform's.
  entity(ACTS, 'Акти виконаних робіт за договорами підряду', ''),
  entity(OLD_TASKS, 'Завдання', 'Tasks'),
  entity(ORDERS, 'Zakaz', 'Замовлення'),
];

// Types come in any letter case, and `one-to-many` means a single relation.
export const V1_PROPS = new Map<string, V1Row[]>([
  propsOf('SmartUser', [
    prop('full_name', 'Full name', 'String', { system: true }),
    prop('photo_url', 'Photo', 'String/public_photo_url', { system: true }),
    prop('badge_number', 'Badge', 'String'),
  ]),
  propsOf('Tags', [prop('name', 'Name', 'String', { system: true })]),
  propsOf('UserGroup', [prop('name', 'Name', 'String', { system: true })]),
  propsOf(CONTRACTS, [
    prop('number', 'Номер', 'String', { required: 'always', max_length: 40 }),
    prop('total', { en_US: 'Total', uk_UA: 'Сума' }, 'Float', { precision: 2 }),
    prop('seats', 'Seats', 'integer'),
    prop('is_signed', 'Підписано', 'BOOLEAN'),
    prop('starts_on', 'Starts on', 'DateTime/Date'),
    prop('signed_at', 'Signed at', 'datetime'),
    prop('external_key', 'External key', 'uuid'),
    prop('terms', 'Terms', 'JSON'),
    prop('currency', 'Валюта', 'enum/one-to-many', { items: ['UAH', 'USD', 'EUR'] }),
    prop('status', 'Статус', 'custom_enum/one-to-many', {
      custom_enum: { enum_id: CONTRACT_STATUS },
    }),
    prop('partner', 'Partner', 'relation', relation('one-to-many', PARTNERS, 'Partners', 'name')),
    prop(
      'manager',
      'Менеджер',
      'Relation',
      relation('one-to-many', 'SmartUser', 'SmartUser', 'full_name'),
    ),
    prop('tags', 'Теги', 'relation', relation('many-to-many', 'Tags', 'Tags', 'name')),
  ]),
  propsOf(ACTS, [
    prop('Номер акта', 'Номер', 'String'),
    prop('createdAt', 'Складено', 'Date'),
    prop('place', 'Місце', 'GeoPoint'),
    prop('task', 'Завдання', 'relation', relation('one-to-many', OLD_TASKS, 'Tasks', 'name')),
  ]),
  propsOf(OLD_TASKS, [
    prop('name', 'Назва', 'String'),
    prop('act', 'Акт', 'relation', {
      ...relation('one-to-many', ACTS, '', 'id'),
      required: 'always',
    }),
  ]),
  propsOf(PAYMENTS, [
    // Assumed: a tabular row has a prop for its record.
    prop('owner', 'Owner', 'UUID', { system: true }),
    prop('due_on', 'Дата', 'Date', { required: 'always' }),
    prop('amount', 'Сума', 'float', { precision: 2 }),
  ]),
  propsOf(PARTNERS, [
    prop('name', { en_US: 'Name' }, 'string', { required: 'always' }),
    prop('regions', 'Regions', 'Enum/many-to-many', {
      multiple: true,
      items: ['North', 'South', 'West'],
    }),
  ]),
  propsOf(ORDERS, [
    prop('nazva', 'Назва', 'String/MultilingualString'),
    prop('first_name', "Ім'я", 'String', { max_length: 80 }),
    prop('Ціна доставки', 'Доставка', 'Integer/currency'),
    prop('weight', 'Вага', 'Number', { precision: 3 }),
    prop('discount', 'Знижка', 'Float'),
    prop('notes', 'Нотатки', 'String/html_text'),
    prop('contact_email', 'Пошта', 'String/email'),
    prop('badge', 'Значок', 'String/icon'),
    prop('slogan', 'Гасло', 'JSON/MultilingualString'),
    prop('call_at', 'Час дзвінка', 'DateTime/Time'),
    prop('scan', 'Скан', 'attachment/one-to-many'),
    prop('photos', 'Фото', 'attachment/many-to-many'),
    prop('sales_channels', 'Канали', 'custom_enum/many-to-many', {
      custom_enum: { enum_id: SALES_CHANNELS },
    }),
    prop('contract', 'Договір', 'relation/many-to-one', {
      relation: { relation_target_entity_name: 'Contracts' },
    }),
    prop('source', 'Джерело', 'relation/polymorphic'),
    prop('search_vector', 'Search', 'TSVector'),
  ]),
]);

export const V1_ENUMS: V1Row[] = [
  { id: CONTRACT_STATUS, name: 'ContractStatus' },
  { id: SALES_CHANNELS, name: 'Канали продажу' },
];

export const V1_ENUM_VALUES = new Map<string, V1Row[]>([
  [
    CONTRACT_STATUS,
    ['Чернетка', 'Active', 'Expired', 'Архів'].map((name, index) => ({
      id: `${CONTRACT_STATUS.slice(0, -2)}0${index}`,
      name,
      color: '#94a3b8',
      icon: null,
      deleted: name === 'Архів',
    })),
  ],
  [
    String(SALES_CHANNELS),
    ['Web', 'Shop'].map((name, index) => ({
      id: 171 + index,
      name,
      color: null,
      icon: null,
      deleted: false,
    })),
  ],
]);
