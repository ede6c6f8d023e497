import type { Context } from 'hono';
import { html } from 'hono/html';
import { FORM_SCRIPT, MESSAGE_SCRIPT } from './link-scripts.js';
import { LINK_WORDS, type LinkWords } from './link-words.js';
import type { GoogleButton } from './parts/google-button.js';
import { googleForm } from './parts/google-form.js';
import { chosenLanguage, languageOf, type Language } from './parts/language.js';
import { message, messagePage, page, type Message } from './parts/layout.js';
import type { FormTarget, Markup } from './parts/markup.js';
import { causeInWords, problemBox, type Problem } from './parts/problem.js';
import { tokenForm } from './parts/token-form.js';
import { WORDS } from './parts/words.js';

/** What the page offers before pasting, or why it offers nothing. */
export type FirstWay = { button: GoogleButton; pageOrigin: string } | { takenPort: number };

export interface SignInView {
  tenantOrigin: string;
  way: FirstWay;
  state: string;
}

function firstWay(language: Language, way: FirstWay, target: FormTarget): Markup {
  if ('takenPort' in way)
    return html`<p class="problem">${LINK_WORDS[language].portTaken(way.takenPort)}</p>`;
  return googleForm(language, { ...way, ...target, reportTo: '/button' });
}

export function signInPage(c: Context, view: SignInView, problem?: Problem): Markup {
  const { tenantOrigin, way, state } = view;
  const language = languageOf(c);
  const [{ purpose }, { checking }] = [LINK_WORDS[language], WORDS[language]];
  const chosen = chosenLanguage(c);
  const to = (path: string): FormTarget => ({ action: path + chosen, fields: { state } });
  const addressIn = (one: Language): string => `/?state=${state}&lang=${one}`;
  const link = chosen ? addressIn(language) : `/?state=${state}`;
  const ofPaste = problem?.way === 'paste' ? problem : undefined;
  return page({
    language,
    title: WORDS[language].signInTo(new URL(tenantOrigin).host),
    addressIn,
    // The script goes first, to clear the address before Google's is asked for.
    content: html`${FORM_SCRIPT.tag}
      <p>${purpose}</p>
      ${problem?.way === 'google' ? problemBox(language, problem) : ''}
      ${firstWay(language, way, to('/google'))}
      ${tokenForm(language, { ...to('/token'), tenantOrigin, problem: ofPaste })}
      <template id="ended" data-link="${link}" data-checking="${checking}">
        ${message(language, (one) => LINK_WORDS[one].ended)}
      </template>`,
  });
}

export const noticePage = (
  c: Context,
  pick: (words: LinkWords) => Message,
  script = MESSAGE_SCRIPT,
): Markup => messagePage(languageOf(c), (one) => pick(LINK_WORDS[one]), script.tag);

/** Such a form is not read, so its secret is unknown and the sign-in page cannot be shown. */
export const tooLongPage = (c: Context): Markup =>
  messagePage(
    languageOf(c),
    (one) => ({
      title: LINK_WORDS[one].tooLong,
      text: html`${causeInWords('too-long', one)} <a href="/">${LINK_WORDS[one].back}</a>`,
    }),
    MESSAGE_SCRIPT.tag,
  );
