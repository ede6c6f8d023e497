import { html, raw } from 'hono/html';
import type { Language } from './language.js';
import { hiddenFields, type FormTarget, type Markup } from './markup.js';
import { problemBox, type Problem } from './problem.js';
import { WORDS } from './words.js';

export interface TokenForm extends FormTarget {
  tenantOrigin: string;
  /** What was wrong with the last paste. The field then takes the focus. */
  problem?: Problem | undefined;
}

/** Says where a token is found, and posts what is pasted as `token`. */
export function tokenForm(language: Language, form: TokenForm): Markup {
  const { tenantOrigin, action, fields, problem } = form;
  const words = WORDS[language];
  const link = html`<a href="${tenantOrigin}" target="_blank" rel="noreferrer">${tenantOrigin}</a>`;
  const standing = problem
    ? 'aria-describedby="problem paste-hint" aria-invalid="true" autofocus'
    : 'aria-describedby="paste-hint"';
  return html`<h2>${words.orPaste}</h2>
    <ol>
      ${words.steps(link).map((step) => html`<li>${step}</li>`)}
    </ol>
    <form method="post" action="${action}">
      ${hiddenFields(fields)} ${problem && problemBox(language, problem)}
      <label for="token">${words.pasteHere}</label>
      <input id="token" type="password" name="token" autocomplete="off" required ${raw(standing)} />
      <p id="paste-hint" class="hint">${words.pasteHint}</p>
      <button class="button">${words.save}</button><span role="status"></span>
    </form>`;
}
