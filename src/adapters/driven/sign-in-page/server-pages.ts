import { html } from 'hono/html';
import type { ServerPages } from '../../../domain/ports/consent.js';
import { awayPage, refusedPage } from './consent-pages.js';
import { languageIn } from './parts/language.js';
import { messagePage, type Message } from './parts/layout.js';
import type { Markup } from './parts/markup.js';

const WORDS_OF_HOME = {
  en: (tenant: string, url: Markup, signsIn: boolean): Message => ({
    title: `The MCP server for ${tenant}`,
    text: html`It lets an AI agent work in Suppa as you. Add ${url} to your AI application, as a
    connector or a remote MCP server.
    ${signsIn ? 'The application then asks you to sign in.' : html`Give it your Suppa token in the header <code>Authorization: Bearer</code>.`}`,
  }),
  uk: (tenant: string, url: Markup, signsIn: boolean): Message => ({
    title: `Сервер MCP для ${tenant}`,
    text: html`Через нього ШІ-агент працює в Suppa від вашого імені. Додайте ${url} у свій
    ШІ-застосунок як конектор або віддалений сервер MCP.
    ${signsIn ? 'Застосунок запропонує вам увійти.' : html`Передайте йому свій токен Suppa в заголовку <code>Authorization: Bearer</code>.`}`,
  }),
};

/** The pages that a server shows outside a sign-in, each in the language that a browser accepts. */
export function serverPages(tenantOrigin: string, signsIn: boolean): ServerPages {
  const tenant = new URL(tenantOrigin).host;
  return {
    home: async (accepted, url) =>
      String(
        await messagePage(languageIn(accepted), (one) =>
          WORDS_OF_HOME[one](tenant, html`<b>${url}</b>`, signsIn),
        ),
      ),
    away: async (accepted) => String(await awayPage(languageIn(accepted))),
    refused: async (accepted, detail) => String(await refusedPage(languageIn(accepted), detail)),
  };
}
