import type { Context, MiddlewareHandler } from 'hono';
import { languageDetector } from 'hono/language';
import * as z from 'zod';

const language = z.enum(['en', 'uk']);

export type Language = z.output<typeof language>;

/** What each language calls itself. */
export const LANGUAGE_NAMES: Record<Language, string> = { en: 'English', uk: 'Українська' };

/** For a page that has only the header `Accept-Language` to go by. */
export const languageIn = (accepted: string): Language => (/^uk\b/i.test(accepted) ? 'uk' : 'en');

export const otherThan = (one: Language): Language => (one === 'en' ? 'uk' : 'en');

/** `?lang=`, or else the browser's. It sets no cookie, which every port of a host would share. */
export const detectLanguage = (): MiddlewareHandler =>
  languageDetector({
    supportedLanguages: language.options,
    fallbackLanguage: 'en',
    order: ['querystring', 'header'],
    caches: false,
  });

export const languageOf = (c: Context): Language => language.catch('en').parse(c.get('language'));

/** The query that carries a person's own choice on to the next page. */
export const chosenLanguage = (c: Context): string =>
  c.req.query('lang') === undefined ? '' : `?lang=${languageOf(c)}`;
