import type { Links } from '../../ports/codecs.js';
import type { Row } from '../../ports/records-api.js';
import type { ReadContext } from '../call/call-context.js';

const OWN_PATTERNS = new Map<string, keyof Links>([
  ['Tasks', 'task'],
  ['Pages', 'page'],
]);

function recordLink(
  { codecs, tenant }: ReadContext,
  entity: string,
  id: number,
): string | undefined {
  const path = codecs.links[OWN_PATTERNS.get(entity) ?? 'record'];
  return (
    path &&
    tenant.origin + path.replace('{entity}', encodeURIComponent(entity)).replace('{id}', String(id))
  );
}

export const listLink = ({ tenant }: ReadContext, entity: string): string =>
  `${tenant.origin}/entity/${encodeURIComponent(entity)}`;

/** Without a pattern in the profile, the entity's list is the only address that is known. */
export function linkTo(context: ReadContext, entity: string, id: number): string {
  return recordLink(context, entity, id) ?? listLink(context, entity);
}

/** Adds `_url` where the profile has a pattern. A record may have a field called `url`. */
export function withLink(context: ReadContext, entity: string, row: Row): Row {
  const link = recordLink(context, entity, row.id);
  return link === undefined ? row : { ...row, _url: link };
}

/** The record that a link of this tenant shows, by the profile's patterns. */
export function readLink(
  { codecs, tenant }: ReadContext,
  link: string,
): { entity: string; id: number } | undefined {
  if (!URL.canParse(link)) return undefined;
  const { origin, href } = new URL(link);
  if (origin !== tenant.origin) return undefined;
  for (const [owner, kind] of [...OWN_PATTERNS, [undefined, 'record'] as const]) {
    const pattern = codecs.links[kind]
      ?.replace(/[.?]/g, '\\$&')
      .replace('{entity}', '(?<entity>\\w+)')
      .replace('{id}', '(?<id>\\d{1,15})');
    const parts =
      pattern === undefined
        ? undefined
        : new RegExp(`^${pattern}/?(?:[?&#]|$)`).exec(href.slice(origin.length))?.groups;
    const entity = owner ?? parts?.entity;
    if (parts && entity) return { entity, id: Number(parts.id) };
  }
  return undefined;
}
