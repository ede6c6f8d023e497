import { flag, icon, json, text, timestamp, toOne, translated } from './field-specs.js';
import type { EntitySpec } from './model.js';

/** Described: the names of the two custom-field entities. Assumed: everything else in this file. */
export const FEATURE_ENTITIES: EntitySpec[] = [
  { name: 'Fields', title: null, titleField: 'name', fields: [text('name')] },
  {
    name: 'CustomFieldSets',
    title: null,
    fields: [
      toOne('entity', 'Entities', { notNull: true }),
      text('contextField', { notNull: true }),
      text('contextValue', { notNull: true }),
    ],
  },
  {
    name: 'CustomFieldSetFields',
    title: null,
    fields: [
      toOne('set', 'CustomFieldSets', { notNull: true }),
      toOne('field', 'Fields', { notNull: true }),
      flag('required'),
      flag('readOnly'),
      json('defaultValue'),
    ],
  },
  {
    name: 'Automations',
    title: null,
    titleField: 'name',
    fields: [
      text('name', { notNull: true }),
      text('description'),
      json('draft'),
      json('published'),
      flag('isActive'),
    ],
  },
  {
    name: 'AutomationRuns',
    title: null,
    fields: [
      toOne('automation', 'Automations'),
      text('status'),
      json('triggerPayload'),
      timestamp('finishedAt'),
    ],
  },
  {
    name: 'AutomationRunSteps',
    title: null,
    fields: [
      toOne('run', 'AutomationRuns'),
      text('nodeId'),
      text('status'),
      text('error'),
      json('output'),
    ],
  },
  {
    name: 'Workspaces',
    title: null,
    titleField: 'name',
    fields: [translated('name', { notNull: true }), icon('icon')],
  },
  {
    name: 'MenuItems',
    title: null,
    titleField: 'title',
    fields: [
      toOne('workspace', 'Workspaces', { notNull: true }),
      translated('title', { notNull: true }),
      toOne('entity', 'Entities'),
      toOne('form', 'Forms'),
      text('url'),
      toOne('parent', 'MenuItems'),
      icon('icon'),
    ],
  },
];
