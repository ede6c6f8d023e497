import { invalidArgument } from '../../base/errors.js';
import type { JsonObject } from '../../base/json.js';
import { proseToHtml } from '../../base/text/html.js';
import { Losses } from '../../base/text/losses.js';
import { someText } from '../../core/call/argument-types.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { currentUser } from '../../core/read/current-user.js';
import { holdsMarker } from '../../core/trimming/long-values.js';
import { withNamedMentions } from './named-mentions.js';

export const commentContent = someText.describe('Text, Markdown or HTML. @Name mentions');

/** What to store for a comment as it was typed. */
export async function commentHtml(context: ReadContext, content: string): Promise<string> {
  if (holdsMarker(content)) {
    throw invalidArgument('content is a marker for trimmed text.', 'Send the text itself.');
  }
  const losses = new Losses();
  const html = await proseToHtml(content, losses);
  losses.notices().forEach(context.note);
  if (html.trim() !== '') return withNamedMentions(context, html);
  throw invalidArgument(
    'content is HTML that holds nothing once scripts and the like are removed.',
    'To post markup as text, start the comment with a word.',
  );
}

/** The fields of a comment by the caller, but for its owner. */
export async function commentValues(context: ReadContext, text: string): Promise<JsonObject> {
  return {
    content: await commentHtml(context, text),
    user: { id: (await currentUser(context)).id },
  };
}
