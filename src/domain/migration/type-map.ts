/** The plain types of 1.0, in lower case, as the builder's types. */
export const V1_TYPES = new Map(
  Object.entries({
    string: 'text',
    integer: 'integer',
    float: 'numeric',
    boolean: 'boolean',
    date: 'date',
    datetime: 'datetime',
    uuid: 'uuid',
    json: 'json',
  }),
);

/** 1.0 calls a single relation one-to-many. */
export const V1_RELATIONS = new Map(
  Object.entries({ 'one-to-many': 'many-to-one', 'many-to-many': 'many-to-many' }),
);

/** Only that SmartUser is Users is known. The others are used if the tenant has such an entity. */
export const V1_BUILT_INS = new Map(
  Object.entries({ SmartUser: 'Users', Tags: 'Tags', UserGroup: 'UserGroups' }),
);
