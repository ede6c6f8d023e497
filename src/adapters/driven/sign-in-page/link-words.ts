import { html } from 'hono/html';
import type { Language } from './parts/language.js';
import type { Message } from './parts/layout.js';
import { inUkrainian } from './parts/words.js';

const AGAIN = {
  en: html`ask your AI agent to sign in again, or run <code>suppa login</code>`,
  uk: html`попросіть свого ШІ-агента ввійти ще раз або виконайте <code>suppa login</code>`,
};

const en = {
  purpose:
    'This lets suppa-mcp-2 on this computer act as you there. Your AI agent never sees the token.',
  portTaken: (port: number) =>
    `Port ${port} (SUPPA_MCP_LOGIN_PORT) is taken, and Google’s button works only there. Close the program that uses it and start the sign-in again, or paste a token below.`,
  tooLong: 'The token was not saved',
  back: 'Back to the sign-in',
  signedIn: (tenant: string, owner: string): Message => ({
    title: 'You are signed in',
    text: `On ${tenant}, as ${owner}. You can close this tab.`,
    isGood: true,
  }),
  outranked: (tenant: string, owner: string): Message => ({
    title: 'The sign-in is saved, but not in use',
    text: html`SUPPA_API_KEY or SUPPA_REFRESH_TOKEN is set for ${tenant}, so your agent still works
    as whoever owns that key. Unset it and restart the agent to work as ${owner}.`,
  }),
  used: (tenant: string, owner: string): Message => ({
    title: 'This link has been used',
    text: html`You are already signed in on ${tenant}, as ${owner}, and nothing was changed now. To
    use another account, ${AGAIN.en}.`,
  }),
  ended: {
    title: 'This sign-in has ended',
    text: html`It ran out of time, was stopped, or was finished in another tab. If you are not
    signed in yet, ${AGAIN.en}.`,
  },
  stale: {
    title: 'This link is old or incomplete',
    text: html`Only the newest sign-in link works. Open the whole of it, or ${AGAIN.en}.`,
  },
  noLink: {
    title: 'Open your sign-in link',
    text: html`This address does not work without the link that you were given. Open the whole of
    it, or ${AGAIN.en}.`,
  },
};

const uk: typeof en = {
  purpose:
    'Після входу suppa-mcp-2 на цьому комп’ютері зможе діяти там від вашого імені. Ваш ШІ-агент токена не бачить.',
  portTaken: (port) =>
    `Порт ${port} (SUPPA_MCP_LOGIN_PORT) зайнятий, а кнопка Google працює лише на ньому. Закрийте програму, яка його займає, і почніть вхід заново або вставте токен нижче.`,
  tooLong: 'Токен не збережено',
  back: 'Повернутися до входу',
  signedIn: (tenant, owner) => ({
    title: 'Ви ввійшли',
    text: `Вхід до ${tenant} виконано як ${inUkrainian(owner)}. Цю вкладку можна закрити.`,
    isGood: true,
  }),
  outranked: (tenant, owner) => ({
    title: 'Вхід збережено, але він не діє',
    text: html`Для ${tenant} задано SUPPA_API_KEY або SUPPA_REFRESH_TOKEN, тож агент і далі працює
    від імені власника того ключа. Приберіть його й перезапустіть агента, щоб працювати як
    ${inUkrainian(owner)}.`,
  }),
  used: (tenant, owner) => ({
    title: 'Це посилання вже використано',
    text: html`Ви вже ввійшли до ${tenant} як ${inUkrainian(owner)}, і зараз нічого не змінилося.
    Щоб змінити обліковий запис, ${AGAIN.uk}.`,
  }),
  ended: {
    title: 'Цей вхід уже закрито',
    text: html`Його час минув, його зупинили або завершили в іншій вкладці. Якщо ви ще не ввійшли,
    ${AGAIN.uk}.`,
  },
  stale: {
    title: 'Це посилання застаріле або неповне',
    text: html`Працює лише найновіше посилання для входу. Відкрийте його повністю. Якщо його немає,
    ${AGAIN.uk}.`,
  },
  noLink: {
    title: 'Відкрийте посилання для входу',
    text: html`Ця адреса не працює без посилання, яке ви отримали. Відкрийте його повністю. Якщо
    його немає, ${AGAIN.uk}.`,
  },
};

export type LinkWords = typeof en;

export const LINK_WORDS: Record<Language, LinkWords> = { en, uk };
