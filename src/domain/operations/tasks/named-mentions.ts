import { hasCode, SuppaError } from '../../base/errors.js';
import { textAt } from '../../base/json.js';
import { forAgent, forPerson } from '../../base/notices.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { findUser } from '../../core/read/related-records.js';
import { mentionAnchor } from './mentions.js';

const MOST_NAMES = 25;
const REST = String.raw`[\p{L}\p{M}]*(?:['’ʼ-]\p{L}+)*`;
/** Links, code and tags are matched only to be passed over. So are addresses and `@scope/name`. */
const NAME_OR_MARKUP = new RegExp(
  String.raw`<(a|code|pre)\b[^]*?(?:</\1>|$)|<[^<>]*>|` +
    String.raw`(?<![\p{L}\p{N}_.+/@=-])@(\p{L}${REST}(?: \p{Lu}${REST}){0,2})(?![\p{L}\p{N}_/@]|[.-]\p{L})`,
  'gu',
);

/** The markup for `@typed`. A third word may open the sentence, but a second is a surname. */
async function mentionOf(context: ReadContext, typed: string): Promise<string> {
  const words = typed.split(' ');
  try {
    const user = await findUser(context, typed, 'The mention');
    const name = textAt(user, 'fullName') ?? typed;
    if (name !== typed)
      context.note(
        forPerson(
          'interpreted',
          `@${typed} mentions ${name} (id ${user.id}).`,
          `@${typed} згадує ${name} (id ${user.id}).`,
        ),
      );
    return mentionAnchor(user.id, name);
  } catch (error) {
    const isUnknown = hasCode(error, 'not_found');
    if (isUnknown && words.length === 3) {
      return `${await mentionOf(context, words.slice(0, 2).join(' '))} ${words[2]}`;
    }
    const isUndecided = isUnknown || hasCode(error, 'ambiguous', 'forbidden', 'refused_by_policy');
    if (!isUndecided || !(error instanceof SuppaError)) throw error;
    context.note(
      forPerson(
        'left_out',
        `@${typed} stays text and notifies nobody. ${error.message}`,
        `@${typed} залишиться текстом і нікого не сповістить. ${error.message}`,
      ),
    );
    return `@${typed}`;
  }
}

/** The HTML with each `@Name` that names one person made a mention. */
export async function withNamedMentions(context: ReadContext, html: string): Promise<string> {
  const names = [...new Set([...html.matchAll(NAME_OR_MARKUP)].flatMap((match) => match[2] ?? []))];
  if (names.length > MOST_NAMES) {
    context.note(
      forAgent(
        'left_out',
        `Only the first ${MOST_NAMES} @names were looked up. The others stay text.`,
      ),
    );
  }
  const markup = new Map<string | undefined, string>();
  for (const name of names.slice(0, MOST_NAMES)) markup.set(name, await mentionOf(context, name));
  return html
    .replace(NAME_OR_MARKUP, (all, _tag, name: string | undefined) => markup.get(name) ?? all)
    .replaceAll('</a>&nbsp; ', '</a>&nbsp;')
    .replace(/<\/a>&nbsp;(?=[,.:;!?])/g, '</a>');
}
