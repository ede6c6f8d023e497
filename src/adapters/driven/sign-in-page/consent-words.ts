import { html } from 'hono/html';
import type { Language } from './parts/language.js';
import type { Markup } from './parts/markup.js';
import { inUkrainian } from './parts/words.js';

const en = {
  unnamed: 'An application',
  wants: (client: string, tenant: string) =>
    html`<b><bdi>${client}</bdi></b> asks to work in ${tenant} as you.`,
  publishedAt: (host: string) => html`It is described at <b>${host}</b>.`,
  ownWord: 'It chose that name itself, and nobody has checked it.',
  returnsTo: (host: string) => html`Its access will be sent to <b>${host}</b>.`,
  onThisComputer:
    'That is a program on this computer, and any program could give that name. Go on only if you have just asked it to connect.',
  question: 'Allow access?',
  signedInAs: (name: string) =>
    html`You are signed in as <b><bdi>${name}</bdi></b
      >.`,
  notYou: 'Use another account',
  may: 'It may',
  read: 'Only read',
  readHint: 'See the tasks, pages and records that you can see.',
  write: 'Read and write',
  writeHint: 'Also create, change and delete them in your name.',
  admin: 'Read, write and administer',
  adminHint: 'Also change entities, fields, forms and automations, as far as you may.',
  allow: 'Allow',
  deny: 'Cancel',
  over: {
    title: 'This request has ended',
    text: 'It was answered, ran out, or was begun in another browser. If your application is not connected, connect from it again.',
  },
  away: {
    title: 'The server cannot answer now',
    text: 'Reload this page in a minute. If that does not help, tell your administrator, whose log says why.',
  },
  refused: {
    title: 'This application cannot connect',
    text: 'Nothing was shared. Remove the server from the application and add it again. If that does not help, show this to your administrator:',
  },
};

const uk: typeof en = {
  unnamed: 'Застосунок',
  wants: (client: string, tenant: string): Markup =>
    html`<b><bdi>${client}</bdi></b> просить дозволу працювати в ${tenant} від вашого імені.`,
  publishedAt: (host) => html`Його опис розміщено на <b>${host}</b>.`,
  ownWord: 'Цю назву він вибрав сам, і її ніхто не перевіряв.',
  returnsTo: (host) => html`Доступ буде передано на <b>${host}</b>.`,
  onThisComputer:
    'Це програма на цьому комп’ютері, а так назватися може будь-яка. Продовжуйте, лише якщо ви щойно самі її підключали.',
  question: 'Надати доступ?',
  signedInAs: (name) =>
    html`Ви ввійшли як <b><bdi>${inUkrainian(name)}</bdi></b
      >.`,
  notYou: 'Інший обліковий запис',
  may: 'Дозволено',
  read: 'Лише читати',
  readHint: 'Бачити задачі, сторінки й записи, які бачите ви.',
  write: 'Читати й записувати',
  writeHint: 'А також створювати, змінювати й видаляти їх від вашого імені.',
  admin: 'Читати, записувати й адмініструвати',
  adminHint: 'А також змінювати сутності, поля, форми й автоматизації в межах ваших прав.',
  allow: 'Надати',
  deny: 'Скасувати',
  over: {
    title: 'Цей запит завершено',
    text: 'На нього вже відповіли, його час минув або його розпочато в іншому браузері. Якщо застосунок не підключено, підключіться з нього ще раз.',
  },
  away: {
    title: 'Сервер зараз не може відповісти',
    text: 'Оновіть цю сторінку за хвилину. Якщо не допоможе, повідомте адміністратора: причину записано в журналі сервера.',
  },
  refused: {
    title: 'Цей застосунок не може підключитися',
    text: 'Нічого не передано. Вилучіть сервер із застосунку й додайте його знову. Якщо не допоможе, покажіть це адміністраторові:',
  },
};

export const CONSENT_WORDS: Record<Language, typeof en> = { en, uk };
