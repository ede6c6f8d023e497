import { html } from 'hono/html';
import type { Language } from './language.js';
import type { Markup } from './markup.js';

const en = {
  signInTo: (host: string) => `Sign in to ${host}`,
  noButton: 'Google’s button did not load.',
  allowGoogle:
    'Allow accounts.google.com in your content blocker or proxy and reload this page, or paste a token below.',
  noStandIn:
    'At an address on this computer, only a running sandbox has one. Paste a token below, or sign in at your Suppa’s own address.',
  needsScript: 'Google’s button needs JavaScript. Pasting a token does not.',
  googleRefuses: 'No button, or Google shows an error?',
  listOrigin: (origin: string) =>
    `Ask Suppa’s administrator to add ${origin} to the authorized JavaScript origins of the Google client (SUPPA_GOOGLE_CLIENT_ID). Until then, paste a token below.`,
  orPaste: 'Or paste your token',
  steps: (link: Markup) => [
    html`Open ${link} and sign in as usual.`,
    html`Press F12 there (on a Mac, ⌥⌘I), and open <b>Application</b> (in Firefox and Safari,
      <b>Storage</b>).`,
    html`Under <b>Cookies</b>, copy the value of <code>accessToken</code>.`,
  ],
  pasteHere: 'Paste it here',
  pasteHint:
    'You will sign in again when that token expires. To stay signed in, paste the refreshToken cookie too, as “accessToken=…; refreshToken=…”. The browser that you copy it from is then signed out of Suppa, or signs this connection out. So use a private window, and just close it afterwards.',
  checking: 'Checking…',
  save: 'Save the token',
  details: 'Technical details',
};

/** The domain names an owner that has no name in English. */
const NAMELESS = new Map([
  ['an integrator key', 'ключ інтегратора'],
  ['a user', 'користувач'],
]);
export const inUkrainian = (owner: string): string => NAMELESS.get(owner) ?? owner;

const uk: typeof en = {
  signInTo: (host) => `Вхід до ${host}`,
  noButton: 'Кнопка Google не завантажилася.',
  allowGoogle:
    'Дозвольте accounts.google.com у блокувальнику вмісту чи проксі й оновіть сторінку або вставте токен нижче.',
  noStandIn:
    'За адресою на цьому комп’ютері її має лише запущена пісочниця. Вставте токен нижче або ввійдіть за власною адресою вашої Suppa.',
  needsScript: 'Кнопці Google потрібен JavaScript. Вставити токен можна й без нього.',
  googleRefuses: 'Немає кнопки або Google показує помилку?',
  listOrigin: (origin) =>
    `Попросіть адміністратора Suppa додати ${origin} до дозволених джерел JavaScript (authorized JavaScript origins) клієнта Google (SUPPA_GOOGLE_CLIENT_ID). А поки що вставте токен нижче.`,
  orPaste: 'Або вставте свій токен',
  steps: (link) => [
    html`Відкрийте ${link} і ввійдіть, як зазвичай.`,
    html`Натисніть там F12 (на Mac — ⌥⌘I) і відкрийте вкладку <b>Application</b> (у Firefox і Safari
      — <b>Storage</b>, «Сховище»).`,
    html`У розділі <b>Cookies</b> скопіюйте значення <code>accessToken</code>.`,
  ],
  pasteHere: 'Вставте його сюди',
  pasteHint:
    'Коли цей токен застаріє, доведеться ввійти знову. Щоб вхід не закінчувався, вставте й cookie refreshToken: «accessToken=…; refreshToken=…». Тоді браузер, з якого його скопійовано, вийде із Suppa або розірве це підключення. Тож скористайтеся приватним вікном, а потім просто закрийте його.',
  checking: 'Перевіряємо…',
  save: 'Зберегти токен',
  details: 'Технічні подробиці',
};

export const WORDS: Record<Language, typeof en> = { en, uk };
