import { html } from 'hono/html';
import { clip } from '../../../domain/base/text/quote.js';
import { isLoopback } from '../../../domain/core/settings/origins.js';
import type { Access, Consent } from '../../../domain/ports/consent.js';
import { CONSENT_WORDS } from './consent-words.js';
import type { GoogleButton } from './parts/google-button.js';
import { googleForm } from './parts/google-form.js';
import type { Language } from './parts/language.js';
import { messagePage, page } from './parts/layout.js';
import { inlineScript, type Markup } from './parts/markup.js';
import { problemBox, type Problem } from './parts/problem.js';
import { tokenForm } from './parts/token-form.js';
import { WORDS } from './parts/words.js';

/** A second click would cancel the first one's way back to the host. */
export const ONCE_SCRIPT = inlineScript(`
  let isSent = false;
  addEventListener('pageshow', () => (isSent = false));
  addEventListener('submit', (event) => (isSent ? event.preventDefault() : (isSent = true)));`);

export interface ConsentSite {
  pageOrigin: string;
  tenantOrigin: string;
  button: GoogleButton;
  /** False where the server writes nothing, whatever a person allows. */
  allowsWrites: boolean;
}

export interface ConsentView extends ConsentSite {
  language: Language;
  consent: Consent;
  /** The page's own address, to which all its forms go. */
  action: string;
}

const addressIn = (other: Language): string => `?lang=${other}`;

function whoAsks({ language, consent, tenantOrigin }: ConsentView): Markup {
  const words = CONSENT_WORDS[language];
  const { clientName = words.unnamed, clientHost } = consent;
  const redirect = new URL(consent.redirectUri);
  return html`<p>
      ${words.wants(clip(clientName, 80), new URL(tenantOrigin).host)}
      ${clientHost === undefined ? words.ownWord : words.publishedAt(clientHost)}
    </p>
    <p class="caution">
      ${words.returnsTo(redirect.host)} ${isLoopback(redirect) && words.onThisComputer}
    </p>`;
}

const stepButton = (step: string, text: string): Markup =>
  html`<button class="button quiet" name="step" value="${step}">${text}</button>`;

export function signInStep(view: ConsentView, problem?: Problem): Markup {
  const { language, action, tenantOrigin } = view;
  const ofPaste = problem?.way === 'paste' ? problem : undefined;
  return page({
    language,
    title: WORDS[language].signInTo(new URL(tenantOrigin).host),
    addressIn,
    content: html`${ONCE_SCRIPT.tag} ${whoAsks(view)}
      ${problem?.way === 'google' && problemBox(language, problem)}
      ${googleForm(language, { ...view, fields: { step: 'google' } })}
      ${tokenForm(language, { action, tenantOrigin, fields: { step: 'paste' }, problem: ofPaste })}
      <form method="post" action="${action}">
        <p>${stepButton('deny', CONSENT_WORDS[language].deny)}</p>
      </form>`,
  });
}

export function questionStep(view: ConsentView, signedInAs: string): Markup {
  const { language, action, consent, allowsWrites } = view;
  const words = CONSENT_WORDS[language];
  const choice = (access: Access): Markup =>
    html`<label class="choice">
      <input type="radio" name="access" value="${access}" ${access === 'read' && 'checked'} />
      <span>${words[access]}<span class="hint">${words[`${access}Hint`]}</span></span>
    </label>`;
  return page({
    language,
    title: words.question,
    addressIn,
    content: html`${ONCE_SCRIPT.tag} ${whoAsks(view)}
      <p>${words.signedInAs(signedInAs)}</p>
      <form method="post" action="${action}">
        <fieldset>
          <legend>${words.may}</legend>
          ${choice('read')} ${allowsWrites && consent.asksToWrite && choice('write')}
        </fieldset>
        <p class="buttons">
          <button class="button" name="step" value="allow">${words.allow}</button>
          ${stepButton('deny', words.deny)} ${stepButton('sign-out', words.notYou)}
        </p>
      </form>`,
  });
}

export const overPage = (language: Language): Markup =>
  messagePage(language, (one) => CONSENT_WORDS[one].over);

export const awayPage = (language: Language): Markup =>
  messagePage(language, (one) => CONSENT_WORDS[one].away);

export async function refusedPage(acceptedLanguage: string, detail: string): Promise<string> {
  const markup = messagePage(/^uk\b/i.test(acceptedLanguage) ? 'uk' : 'en', (one) => {
    const { title, text } = CONSENT_WORDS[one].refused;
    return { title, text: html`${text} <i lang="en">${clip(detail, 300)}</i>` };
  });
  return String(await markup);
}
