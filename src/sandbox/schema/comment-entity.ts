import { files, html, toOne } from './field-specs.js';
import type { EntitySpec } from './model.js';

/** Documented for Tasks; assumed for every other entity, as are the last two fields. */
export function commentEntityOf(owner: string): EntitySpec {
  return {
    name: `${owner}Comments`,
    title: null,
    fields: [
      toOne('owner', owner, { notNull: true }),
      toOne('user', 'Users'),
      html('content', { notNull: true }),
      toOne('createdBy', 'Users'),
      files('attachments'),
    ],
  };
}
