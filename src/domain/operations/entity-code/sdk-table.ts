import type { Json } from '../../base/json.js';
import { ENTITY_OPTIONS, FIELDS_OF_EVERY_RECORD } from '../../core/write/fields/builder-checks.js';
import { LIMITS } from '../../core/write/fields/field-input.js';
import {
  FIELD_OPTIONS,
  FIELD_TYPES,
  OPTIONS_ON_BY_DEFAULT,
} from '../../core/write/fields/field-types.js';
import type { SdkNames } from '../../ports/source-reader.js';

// The SDK's typings are not public. These names are described in part and assumed for the rest,
// which is why a name that is missing here only warns.

export const RELATION_DECORATORS = ['ManyToOne', 'ManyToMany', 'OneToMany', 'ManyToManyBackRef'];
export const REVERSE_DECORATORS = ['OneToMany', 'ManyToManyBackRef'];
export const ENUM_DECORATORS = ['Enum', 'MultiEnum'];
export const FIELD_DECORATORS = ['Column', ...ENUM_DECORATORS, ...RELATION_DECORATORS];

/** What a record may have without declaring it, from BaseEntity or from an entity option. */
export const INHERITED_FIELDS = [
  ...FIELDS_OF_EVERY_RECORD,
  ...'createdBy updatedBy externalId parent customFields'.split(' '),
];

/** What any class may say of itself, a stub or an extension too. */
export const IDENTITY_OPTIONS = ['name', 'key'];

export const SDK_TABLE: Record<keyof SdkNames, string[]> = {
  entityOptions: [
    ...IDENTITY_OPTIONS,
    ...'title type icon relationEntityName importKeyFields representativeField options'.split(' '),
    ...ENTITY_OPTIONS,
  ],
  columnOptions: [
    ...'name key type subType title nullable primary unique encrypted options'.split(' '),
    ...Object.keys(LIMITS),
    ...FIELD_OPTIONS,
  ],
  fieldTypes: [...new Set(FIELD_TYPES.map(({ type }) => type))],
};

export const OPTION_DEFAULTS = new Map<string, Json>([
  ['nullable', true],
  ['decimalPlaces', 2],
  ...['primary', 'unique', 'encrypted', 'isOnlyPositive'].map((name): [string, Json] => [
    name,
    false,
  ]),
  ...FIELD_OPTIONS.map((name): [string, Json] => [name, OPTIONS_ON_BY_DEFAULT.includes(name)]),
]);
