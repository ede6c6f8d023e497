import { html } from 'hono/html';
import { clip } from '../../../domain/base/text/quote.js';
import { isLoopback } from '../../../domain/core/settings/origins.js';
import { ACCESSES, lesserOf, type Access, type Consent } from '../../../domain/ports/consent.js';
import { CONSENT_WORDS } from './consent-words.js';
import type { GoogleButton } from './parts/google-button.js';
import { googleForm } from './parts/google-form.js';
import type { Language } from './parts/language.js';
import { messagePage, page } from './parts/layout.js';
import { hiddenFields, inlineScript, type Markup } from './parts/markup.js';
import { problemBox, type Problem } from './parts/problem.js';
import { tokenForm } from './parts/token-form.js';
import { WORDS } from './parts/words.js';

/**
 * A second click would cancel the first one's way back to the host, so it is ignored for a moment.
 * No longer, since a browser may not tell the page that the person has pressed Stop.
 */
export const CONSENT_SCRIPT = inlineScript(`
  let sentAt = -Infinity;
  const rest = () => {
    sentAt = -Infinity;
    for (const status of document.querySelectorAll('[role=status]')) status.textContent = '';
  };
  addEventListener('pageshow', rest);
  globalThis.navigation?.addEventListener('navigateerror', rest);
  addEventListener('submit', (event) => {
    if (event.timeStamp - sentAt < 2000) return event.preventDefault();
    sentAt = event.timeStamp;
    const status = event.target.querySelector('[role=status]');
    if (status) status.textContent = document.getElementById('checking').dataset.text;
  });
  addEventListener('change', ({ target }) => {
    const link = document.querySelector('header a');
    if (target.name === 'access') link.search = link.search.split('&')[0] + '&access=' + target.value;
  });`);

export interface ConsentSite {
  pageOrigin: string;
  tenantOrigin: string;
  button: GoogleButton;
  /** What the server's mode lets anyone do, whatever a person allows. */
  mostAccess: Access;
}

export interface ConsentView extends ConsentSite {
  language: Language;
  consent: Consent;
  /** The page's own address, to which all its forms go. */
  action: string;
  problem: Problem | undefined;
}

const scriptIn = (language: Language): Markup =>
  html`<template id="checking" data-text="${WORDS[language].checking}"></template
    >${CONSENT_SCRIPT.tag}`;

function whoAsks({ language, consent, tenantOrigin }: ConsentView): Markup {
  const words = CONSENT_WORDS[language];
  const { clientName = words.unnamed, clientHost } = consent;
  const redirect = new URL(consent.redirectUri);
  return html`<p>
      ${words.wants(clip(clientName, 80), new URL(tenantOrigin).host)}
      ${clientHost === undefined ? words.ownWord : words.publishedAt(clientHost)}
    </p>
    <p class="caution">
      ${words.returnsTo(redirect.host)}
      ${(isLoopback(redirect) || redirect.protocol !== 'https:') && words.onThisComputer}
    </p>`;
}

const stepButton = (step: string, text: string): Markup =>
  html`<button class="button quiet" name="step" value="${step}">${text}</button>`;

export function signInStep(view: ConsentView): Markup {
  const { language, action, tenantOrigin, problem } = view;
  const ofPaste = problem?.way === 'paste' ? problem : undefined;
  return page({
    language,
    title: WORDS[language].signInTo(new URL(tenantOrigin).host),
    addressIn: (other) => `?lang=${other}`,
    content: html`${scriptIn(language)} ${whoAsks(view)}
      ${problem?.way === 'google' && problemBox(language, problem)}
      ${googleForm(language, { ...view, fields: { step: 'google' } })}
      ${tokenForm(language, { action, tenantOrigin, fields: { step: 'paste' }, problem: ofPaste })}
      <form method="post" action="${action}">
        <p>${stepButton('deny', CONSENT_WORDS[language].deny)}</p>
      </form>`,
  });
}

export function questionStep(
  view: ConsentView,
  { name, mark }: { name: string; mark: string },
  chosen: Access,
): Markup {
  const { language, action, consent, mostAccess, problem } = view;
  const most = lesserOf(mostAccess, consent.asksFor);
  const words = CONSENT_WORDS[language];
  const choice = (access: Access): Markup =>
    html`<label class="choice">
      <input
        type="radio"
        name="access"
        value="${access}"
        ${access === lesserOf(chosen, most) && 'checked'}
      />
      <span>${words[access]}<span class="hint">${words[`${access}Hint`]}</span></span>
    </label>`;
  return page({
    language,
    title: words.question,
    addressIn: (other) => `?lang=${other}&access=${chosen}`,
    content: html`${scriptIn(language)} ${whoAsks(view)} ${problem && problemBox(language, problem)}
      <p>${words.signedInAs(name)}</p>
      <form method="post" action="${action}">
        ${hiddenFields({ person: mark })}
        <fieldset>
          <legend>${words.may}</legend>
          ${ACCESSES.slice(0, ACCESSES.indexOf(most) + 1).map(choice)}
        </fieldset>
        <p class="buttons">
          <button class="button" name="step" value="allow">${words.allow}</button>
          ${stepButton('deny', words.deny)} ${stepButton('sign-out', words.notYou)}<span
            role="status"
          ></span>
        </p>
      </form>`,
  });
}

export const overPage = (language: Language): Markup =>
  messagePage(language, (one) => CONSENT_WORDS[one].over);

export const awayPage = (language: Language): Markup =>
  messagePage(language, (one) => CONSENT_WORDS[one].away);

export const refusedPage = (language: Language, detail: string): Markup =>
  messagePage(language, (one) => {
    const { title, text } = CONSENT_WORDS[one].refused;
    return { title, text: html`${text} <i lang="en">${clip(detail, 300)}</i>` };
  });
