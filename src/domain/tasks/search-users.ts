import { paging, shortText } from '../operation/argument-types.js';
import { defineOperation } from '../operation/define-operation.js';
import { searchByName } from '../query/find-by-name.js';
import { slicePage } from '../query/paging.js';
import { listRows } from '../query/read-rows.js';
import { USERS } from '../records/nameables.js';
import { quote } from '../text/quote.js';
import { PERSON } from './task-shape.js';

export const searchUsers = defineOperation({
  name: 'search_users',
  summary: 'Find people by name, with their ids and positions.',
  toolset: 'tasks',
  effect: 'read',
  input: { name: shortText.optional().describe('Any part, in any order'), ...paging() },
  async run({ name, ...window }, context) {
    if (name === undefined) {
      return listRows(context, USERS.entity, { defaults: { ...PERSON, ...USERS.extra } }, window);
    }
    const { rows, cut } = await searchByName(context, USERS, name);
    if (rows.length === 0) {
      context.note(`No name holds ${quote(name)}. It may be stored in the other alphabet.`);
    }
    if (cut) context.note('More people match than are listed: type more of the name.');
    return slicePage(
      context,
      window,
      rows.sort((a, b) => a.id - b.id),
    );
  },
});
