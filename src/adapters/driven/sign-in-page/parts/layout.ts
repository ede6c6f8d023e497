import { html, raw } from 'hono/html';
import { LANGUAGE_NAMES, otherThan, type Language } from './language.js';
import type { Markup } from './markup.js';
import { STYLE } from './style.js';

export interface Message {
  title: string;
  text: string | Markup;
  isGood?: boolean;
}

/** It loads nothing, not even an icon. */
function shell(language: Language, title: string, body: Markup): Markup {
  return html`<!doctype html>
    <html lang="${language}">
      <meta charset="utf-8" />
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <title>${title}</title>
      <link rel="icon" href="data:," />
      <style>
        ${raw(STYLE)}
      </style>
      <body>
        ${body}
      </body>
    </html>`;
}

function header(language: Language, addressIn: (other: Language) => string): Markup {
  const other = otherThan(language);
  return html`<header>
    suppa-mcp-2 <a href="${addressIn(other)}" lang="${other}">${LANGUAGE_NAMES[other]}</a>
  </header>`;
}

export interface Page {
  language: Language;
  title: string;
  /** Where this page is in the other language. */
  addressIn: (other: Language) => string;
  content: Markup;
}

export function page({ language, title, addressIn, content }: Page): Markup {
  return shell(
    language,
    title,
    html`${header(language, addressIn)}
      <main>
        <h1>${title}</h1>
        ${content}
      </main>`,
  );
}

/** Holds both languages, so that the switch between them needs no server. */
export function message(language: Language, inLanguage: (one: Language) => Message): Markup {
  const parts = [otherThan(language), language].map((one) => {
    const { title, text, isGood } = inLanguage(one);
    return html`<div id="${one}" lang="${one}" class="${one === language ? '' : 'translation'}">
      ${header(one, (other) => `#${other}`)}
      <main>
        <h1 tabindex="-1" class="${isGood ? 'good' : ''}">${title}</h1>
        <p>${text}</p>
      </main>
    </div>`;
  });
  return html`${parts}`;
}

export const messagePage = (
  language: Language,
  inLanguage: (one: Language) => Message,
  script?: Markup,
): Markup =>
  shell(language, inLanguage(language).title, html`${message(language, inLanguage)}${script}`);
