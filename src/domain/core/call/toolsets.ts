export const SCHEMA_TOOLSETS = ['schema', 'custom-fields', 'migration'];

/** Their writes shape the tenant, while those of the others fill it. */
export const STRUCTURE_TOOLSETS = [...SCHEMA_TOOLSETS, 'forms', 'automations'];

/** In the order in which they are shown. */
export const TOOLSETS = [
  'session',
  'find',
  'tasks',
  'records',
  'bulk',
  'analysis',
  'backup',
  'docs',
  'files',
  ...STRUCTURE_TOOLSETS,
  'entity-code',
];

/** That of the typed tools. */
export const ENTITY_TOOLSET = 'entities';
