import * as z from 'zod';
import type { Json } from '../../../base/json.js';
import type { Title } from '../../../ports/schema-api.js';
import { shortText } from '../../call/argument-types.js';
import type { PlanContext } from '../../call/call-context.js';
import { requirePath } from '../../read/field-path.js';

/** Stands for every language until the tenant's are known. */
const EVERY_LANGUAGE = '*';
const FALLBACK_LANGUAGES = ['en', 'uk'];

export const plainTitle = (text: string): Title => ({ [EVERY_LANGUAGE]: text });

export const shownTitle = (title: Title): string | Title => title[EVERY_LANGUAGE] ?? title;

export const titleInput = z
  .union(
    [shortText, z.record(z.string().regex(/^[a-z]{2}([-_]\w+)?$/), z.string().max(500))],
    'must be text, or text by language',
  )
  .transform((title): Title => (typeof title === 'string' ? plainTitle(title) : title));

export type Localise = (title: Title | undefined) => Title | undefined;

function inLanguages(languages: string[]): Localise {
  return (title) => {
    const text = title?.[EVERY_LANGUAGE];
    return text === undefined
      ? title
      : Object.fromEntries(languages.map((language) => [language, text]));
  };
}

export const inFallbackLanguages = inLanguages(FALLBACK_LANGUAGES);

/** Writes plain titles in SUPPA_LANGS, or else in the languages that the tenant's entities use. */
export async function localiser({ titleLanguages, schemas }: PlanContext): Promise<Localise> {
  const used = titleLanguages ?? [
    ...new Set((await schemas.entities()).flatMap(({ title }) => Object.keys(title))),
  ];
  return used.length > 0 ? inLanguages(used.toSorted()) : inFallbackLanguages;
}

/** Text for a record's field: in every language, if the field holds text by language. */
export async function titleValue(
  context: PlanContext,
  entity: string,
  name: string,
  text: string,
): Promise<Json | undefined> {
  const { field } = await requirePath(context.schemas, entity, name);
  return field?.type === 'multi-language' ? (await localiser(context))(plainTitle(text)) : text;
}
