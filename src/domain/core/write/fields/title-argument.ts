import * as z from 'zod';
import { forPerson } from '../../../base/notices.js';
import type { Title } from '../../../ports/schema-api.js';
import { someText } from '../../call/argument-types.js';
import type { PlanContext, ReadContext } from '../../call/call-context.js';
import { localiser, plainTitle } from './titles-in-languages.js';

const FAULT =
  'must be up to 500 characters of text, or text by language: {"en":"Price","uk":"Ціна"}';

/** `{draft}` and `[1]` are titles. `{en: Price}` is JSON whose quotes a shell took. */
const OPENS_AS_OBJECT = /^\s*\{\s*(?:["'}]|[a-z]{2}\s*:)/;

const text = someText.max(500);
// The platform keeps a title's own id among its languages.
const language = z.string().regex(/^(?!id$)[a-z]{2}([-_]\w+)?$/);
const byLanguage = z.record(language, text).refine((title) => Object.keys(title).length > 0);

function readTitle(given: string | Title): string | Title | undefined {
  if (typeof given !== 'string') return byLanguage.safeParse(given).data;
  if (!OPENS_AS_OBJECT.test(given)) return text.safeParse(given).data;
  try {
    return byLanguage.safeParse(JSON.parse(given)).data;
  } catch {
    return undefined;
  }
}

/** Text, or text by language. It is published as text, since not every host takes a union. */
export const titleArgument = z
  .union([z.string(), z.record(z.string(), z.string())])
  .transform((given, context): string | Title => {
    const title = readTitle(given);
    if (title === undefined) context.addIssue({ code: 'custom', message: FAULT });
    return title ?? z.NEVER;
  })
  .meta({ type: 'string', takesJson: true, description: 'Text or {en,uk}' });

/** For something new: plain text goes into every language. */
export async function newTitle(context: PlanContext, given: string | Title): Promise<Title> {
  return typeof given === 'string' ? ((await localiser(context))(plainTitle(given)) ?? {}) : given;
}

const isCyrillic = (words: string): boolean => /\p{Script=Cyrillic}/u.test(words);

/** The caller's language, unless only one translation is in the text's script. */
function languageOf(
  { language: own }: ReadContext,
  words: string,
  old: Title,
  written: string[],
): string {
  const [alike, ...others] = written.filter(
    (one) => old[one] !== undefined && isCyrillic(old[one]) === isCyrillic(words),
  );
  if (alike !== undefined && others.length === 0) return alike;
  return written.includes(own) ? own : (written[0] ?? own);
}

/** Plain text replaces one language's text, with the copies of it that were never translated. */
export async function changedTitle(
  context: PlanContext,
  old: Title | undefined = {},
  given: string | Title,
): Promise<Title> {
  if (typeof given !== 'string') return { ...old, ...given };
  const written = Object.keys(await newTitle(context, given));
  const chosen = languageOf(context, given, old, written);
  const changed = written.filter((one) => old[one] === undefined || old[one] === old[chosen]);
  const kept = Object.keys(old).filter((one) => !changed.includes(one));
  if (kept.length > 0)
    context.note(
      forPerson(
        'interpreted',
        `The text goes into ${changed.join(', ')}, and the text in ${kept.join(', ')} stays. To choose, give it by language: {"${chosen}":"…"}.`,
        `Текст буде записано мовою ${changed.join(', ')}, а текст мовою ${kept.join(', ')} залишиться.`,
      ),
    );
  return { ...old, ...Object.fromEntries(changed.map((one) => [one, given])) };
}
