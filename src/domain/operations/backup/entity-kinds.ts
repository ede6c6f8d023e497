import { TASK_VOCABULARY } from '../../core/policy/entity-lists.js';
import {
  AUTOMATIONS,
  BLOCKS,
  FORMS,
  isAbstractEntity,
  LINKS,
  MENU_ITEMS,
  SETS,
  WORKSPACES,
} from '../../platform/entity-names.js';
import type { EntityShape } from '../snapshots/snapshot.js';

/** The platform's entities that hold a company's work. Their parts go with them. */
const WORK = ['Tasks', 'Projects', 'Tags', 'Docs', ...TASK_VOCABULARY];

/** They say who may do what, so restoring one could give a former colleague their access back. */
const PEOPLE = ['Users', 'Roles', 'UserGroups'];

/** The schema file has these too, without ids. */
export const STRUCTURE = [FORMS, AUTOMATIONS, WORKSPACES, MENU_ITEMS];

/** A backup has these in another form, or they hold no rows. */
export const isKeptOtherwise = (entity: string): boolean =>
  ['Enums', 'Files', 'Entities', 'Fields', SETS, LINKS].includes(entity) ||
  isAbstractEntity(entity);

type Root = { name: string; isClientEntity: boolean };

/** Whether a restore takes the entity, and its parts, without being told to. */
export const isRestoredUnasked = ({ name, isClientEntity }: Root): boolean =>
  isClientEntity || WORK.includes(name);

/** The platform's other entities may be logs, or hold sessions and copies of encrypted values. */
export const isSavedUnasked = (root: Root): boolean =>
  isRestoredUnasked(root) || [...PEOPLE, ...STRUCTURE].includes(root.name);

/** These rows are the content of their record, as its fields are. */
export const isContent = ({ entity, isTabularPart }: EntityShape): boolean =>
  isTabularPart || entity === BLOCKS;
