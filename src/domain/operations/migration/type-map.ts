const tableOf = (rows: Record<string, string>): Map<string, string> =>
  new Map(Object.entries(rows));

/** The plain types of 1.0, in lower case, as the builder's types. `type/sub_type` wins over `type`. */
export const V1_TYPES = tableOf({
  string: 'text',
  'string/icon': 'icon',
  'string/multilingualstring': 'multi-language',
  icon: 'icon',
  integer: 'integer',
  int: 'integer',
  float: 'numeric',
  number: 'numeric',
  double: 'numeric',
  decimal: 'numeric',
  money: 'numeric',
  boolean: 'boolean',
  bool: 'boolean',
  date: 'date',
  datetime: 'datetime',
  'datetime/date': 'date',
  timestamp: 'datetime',
  uuid: 'uuid',
  json: 'json',
  jsonb: 'json',
  'json/multilingualstring': 'multi-language',
});

/** What a sub-type means in 1.0, which the plain type that it becomes does not say. */
export const V1_MEANINGS = tableOf({
  html_text: 'formatted text',
  email: 'an e-mail address',
  phone_number: 'a phone number',
  color: 'a colour',
  image: 'the address of an image',
  file: 'the address of a file',
  currency: 'money in minor units',
  'duration(seconds)': 'a duration in seconds',
  time: 'a time of day',
});

/** The types and sub-types of columns that 1.0 keeps for itself. */
export const V1_INTERNALS = ['tsvector', 'object', 'list', 'ucid_prefix', 'public_photo_url'];

/** 1.0 calls a single relation one-to-many. */
export const V1_RELATIONS = tableOf({
  'one-to-many': 'many-to-one',
  'many-to-one': 'many-to-one',
  'many-to-many': 'many-to-many',
});

/** Only that SmartUser is Users is known. The others are used if the tenant has such an entity. */
export const V1_BUILT_INS = tableOf({ SmartUser: 'Users', Tags: 'Tags', UserGroup: 'UserGroups' });
