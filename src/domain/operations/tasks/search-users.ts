import { forAgent } from '../../base/notices.js';
import { quote } from '../../base/text/quote.js';
import { paging, shortText } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { listByName } from '../../core/read/find-by-name.js';
import { USERS } from '../../core/read/nameables.js';
import { slicePage } from '../../core/read/paging.js';
import { listRows } from '../../core/read/read-rows.js';
import { PERSON } from './task-shape.js';

export const searchUsers = defineOperation({
  name: 'search_users',
  summary: 'Find people by name, with their ids and positions.',
  toolset: 'tasks',
  effect: 'read',
  positional: ['name'],
  example: { name: 'anna' },
  input: { name: shortText.optional().describe('Any part, in any order'), ...paging() },
  async run({ name, ...window }, context) {
    if (name === undefined) {
      return listRows(context, USERS.entity, { defaults: { ...PERSON, ...USERS.extra } }, window);
    }
    const { rows, cut } = await listByName(context, USERS, name);
    if (rows.length === 0) {
      context.note(forAgent('empty', `No name holds ${quote(name)}. Try a shorter part of it.`));
    }
    if (cut)
      context.note(
        forAgent('more_rows', 'More people match than are listed: type more of the name.'),
      );
    return slicePage(
      context,
      window,
      rows.sort((a, b) => a.id - b.id),
    );
  },
});
