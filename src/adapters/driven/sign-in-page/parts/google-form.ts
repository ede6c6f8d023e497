import { html } from 'hono/html';
import type { GoogleButton } from './google-button.js';
import { GOOGLE_SCRIPT } from './google-script.js';
import type { Language } from './language.js';
import { hiddenFields, type FormTarget, type Markup } from './markup.js';
import { WORDS } from './words.js';

export interface GoogleForm extends FormTarget {
  button: GoogleButton;
  /** What has to be listed for the Google client. */
  pageOrigin: string;
  /** Where the browser posts the fields and `loaded`, once it knows whether the button came. */
  reportTo?: string;
}

/** Google gets the page's whole address as the referrer, so that must hold no secret by now. */
export function googleForm(language: Language, form: GoogleForm): Markup {
  const { button, pageOrigin, action, fields, reportTo } = form;
  const words = WORDS[language];
  return html`<div id="button"></div>
    <form
      id="google"
      method="post"
      action="${action}"
      data-script="${button.base}client"
      data-client="${button.clientId}"
      data-report="${reportTo}"
    >
      ${hiddenFields({ ...fields, token: '' })}<span role="status"></span>
    </form>
    <p id="no-button" class="problem" role="alert" hidden>
      ${words.noButton} ${button.isStandIn ? words.noStandIn : words.allowGoogle}
    </p>
    <noscript><p class="problem">${words.needsScript}</p></noscript>
    <details id="google-help">
      <summary>${words.googleRefuses}</summary>
      ${words.listOrigin(pageOrigin)}
    </details>
    ${GOOGLE_SCRIPT.tag}`;
}
