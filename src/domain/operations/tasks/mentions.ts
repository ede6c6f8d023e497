import { escapeText } from 'entities';
import { invalidArgument, SuppaError } from '../../base/errors.js';
import { idOf, textAt } from '../../base/json.js';
import { quote } from '../../base/text/quote.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { readRows } from '../../core/read/read-rows.js';
import { where } from '../../platform/filters.js';
import { PERSON } from './task-shape.js';

export interface Mention {
  id: number;
  name: string | undefined;
}

/** `7:Name`, or a bare id. */
export function readMention(text: string): Mention {
  const [digits = '', ...name] = text.split(':');
  const id = idOf(digits.trim());
  if (id !== undefined) return { id, name: name.join(':').trim() || undefined };
  throw invalidArgument(
    `mention_ids cannot be read at ${quote(text)}.`,
    'Write 7:Name,9:Name or 7,9. search_users gives the ids.',
  );
}

/** The markup by which the platform notifies a person. */
export const mentionAnchor = (id: number, name: string): string =>
  `<a class="mention-user" id="mention-${id}" data-id="${id}">@${escapeText(name)}</a>&nbsp;`;

export async function mentionsHtml(context: ReadContext, mentions: Mention[]): Promise<string> {
  if (mentions.length === 0) return '';
  const ids = mentions.map(({ id }) => id);
  // Hidden users can be pointed at by id, as in any relation.
  const users = (await context.isVisible('Users'))
    ? await readRows(context, 'Users', { filters: [where('id', 'in', ids)], defaults: PERSON })
    : ids.map((id) => ({ id }));
  const distinct = mentions.filter(({ id }, at) => ids.indexOf(id) === at);
  const anchors = distinct.map(({ id, name }) => {
    const user = users.find((candidate) => candidate.id === id);
    if (!user) {
      throw new SuppaError('not_found', `No user has the id ${id}.`, 'search_users gives the ids.');
    }
    return mentionAnchor(id, name ?? textAt(user, 'fullName') ?? String(id));
  });
  return anchors.join('');
}

/** What a comment holds if it mentions this person. */
export const mentionMark = (userId: number): string => `id="mention-${userId}"`;
