import { html } from 'hono/html';
import * as z from 'zod';
import { ERROR_CODES, toSuppaError } from '../../../../domain/base/errors.js';
import { PASTE_FAULTS } from '../../../../domain/core/session/pasted-tokens.js';
import type { Language } from './language.js';
import type { Markup } from './markup.js';
import { WORDS } from './words.js';

/** How the person tried to sign in. */
export type Way = 'google' | 'paste';

const problemShape = z.object({
  way: z.enum(['google', 'paste']),
  cause: z.enum([
    ...PASTE_FAULTS,
    'token-refused',
    'account-refused',
    'other-tenant',
    'blocked',
    'another-person',
    'unreachable',
    'tenant-failed',
    'failed-here',
  ]),
  /** The error itself, for whoever is asked to help. It is in English. */
  detail: z.string().optional(),
});

export type Problem = z.output<typeof problemShape>;
type Cause = Problem['cause'];

export const readProblem = (text = 'null'): Problem | undefined =>
  problemShape.safeParse(JSON.parse(text)).data;

const CAUSES: Record<Cause, Record<Language, string>> = {
  'no-token': {
    en: 'There is no token in what you pasted. Copy the value of accessToken, and paste it again.',
    uk: 'У вставленому тексті немає токена. Скопіюйте значення accessToken і вставте ще раз.',
  },
  'refresh-only': {
    en: 'That is refreshToken, which cannot sign you in alone. Copy accessToken instead.',
    uk: 'Це refreshToken, а самого його для входу замало. Скопіюйте натомість accessToken.',
  },
  several: {
    en: 'You pasted several different tokens. Copy the value of just one accessToken.',
    uk: 'Ви вставили кілька різних токенів. Скопіюйте значення лише одного accessToken.',
  },
  'too-long': {
    en: 'That is too long to be a token. Copy only the value of accessToken.',
    uk: 'Цей текст задовгий для токена. Скопіюйте лише значення accessToken.',
  },
  'token-refused': {
    en: 'Suppa did not accept this token, so it was not saved. It may have expired or been cut short. Reload your Suppa tab, and copy accessToken again.',
    uk: 'Suppa не прийняла цей токен, тому його не збережено. Можливо, він застарів або скопійований не повністю. Оновіть вкладку Suppa і скопіюйте accessToken ще раз.',
  },
  'account-refused': {
    en: 'Suppa did not accept this Google sign-in. Choose the Google account that you use there, or paste a token below.',
    uk: 'Suppa не прийняла цей вхід через Google. Виберіть обліковий запис Google, яким ви там користуєтеся, або вставте токен нижче.',
  },
  'other-tenant': {
    en: 'This token is from another Suppa address, so it was not sent. Copy the token at the address in step 1.',
    uk: 'Цей токен з іншої адреси Suppa, тому його не надіслано. Скопіюйте токен за адресою з кроку 1.',
  },
  blocked: {
    en: 'The administrator of this server has blocked this account. Ask them to let you in.',
    uk: 'Адміністратор цього сервера заблокував цей обліковий запис. Попросіть його надати вам доступ.',
  },
  'another-person': {
    en: 'Nothing was allowed, because the sign-in has changed since that page was shown. Check who is signed in.',
    uk: 'Доступ не надано, бо після показу тієї сторінки вхід змінився. Перевірте, хто зараз увійшов.',
  },
  unreachable: {
    en: 'Suppa could not be reached. Check your connection, VPN or proxy, and try again.',
    uk: 'Не вдалося зв’язатися із Suppa. Перевірте з’єднання, VPN або проксі та спробуйте ще раз.',
  },
  'tenant-failed': {
    en: 'Suppa answered with an error. Try again in a minute. If it stays, show the details to your administrator.',
    uk: 'Suppa відповіла помилкою. Спробуйте ще раз за хвилину. Якщо не допоможе, покажіть подробиці адміністраторові.',
  },
  'failed-here': {
    en: 'suppa-mcp-2 could not finish the sign-in. The details say why.',
    uk: 'suppa-mcp-2 не вдалося завершити вхід. Причину вказано в подробицях.',
  },
};

/** An error's own words are for an agent or an operator, so they go under the details. */
export function problemOf(thrown: unknown, way: Way): Problem {
  const { code, message, next } = toSuppaError(thrown);
  const because = (cause: Cause, detail = message): Problem => ({ way, cause, detail });
  if (code === 'unauthorized' || code === 'forbidden' || code === 'tenant_refused')
    return because(way === 'google' ? 'account-refused' : 'token-refused');
  if (code === 'refused_by_policy' && way === 'paste') return because('other-tenant');
  if (ERROR_CODES[code] === 'network') return because('unreachable');
  if (ERROR_CODES[code] === 'tenant') return because('tenant-failed');
  return because('failed-here', `${message} ${next}`);
}

export const causeInWords = (cause: Cause, language: Language): string => CAUSES[cause][language];

export function problemBox(language: Language, { cause, detail }: Problem): Markup {
  const details = html`<details>
    <summary>${WORDS[language].details}</summary>
    <p lang="en">${detail}</p>
  </details>`;
  return html`<div class="problem">
    <p id="problem" role="alert">${causeInWords(cause, language)}</p>
    ${detail && details}
  </div>`;
}
