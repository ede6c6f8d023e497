/**
 * Each is one way in which a real tenant may behave, at a point where the vendor's sources are
 * silent or disagree. Without it, the sandbox takes the other reading.
 */
export const DIALECTS = {
  'select-unpaged': '`select` ignores `limit` and `offset`.',
  'select-lone-row': '`select` answers a single match as an object, not as a list of one.',
  'tokens-in-cookies': 'Signing in and renewing give the tokens in `Set-Cookie` alone.',
  'refresh-token-stays': 'Renewing gives no new refresh token, and the old one goes on working.',
  'page-cap': 'A read gives at most 25 rows, without saying so.',
  'limit-refused': 'A `limit` over 1,000 is refused with 400.',
  'wrapped-lists': '`search` answers `{data: […]}`.',
  'count-key': 'A count comes under the key `count`.',
  'body-cap': 'A JSON body over 100 KB is refused with 413.',
  'insert-reordered': 'An insert answers with its rows in reverse.',
  'numbers-as-text': 'Ids and decimals in rows come as text.',
  'html-untyped': "The platform's own HTML fields have no `subType`.",
  'like-any-case': '`like` ignores letter case.',
  'like-no-comments': "`like` on a comment's `content` is refused.",
  'inner-joins':
    'A filter on a path through a to-one relation drops every row where that is empty.',
  'unequal-takes-empty': '`!=` and `not in` take the rows whose field is empty.',
  'to-many-joined': 'A filter on a to-many path repeats a row for each related row that matches.',
  'filters-see-deleted': 'A filter on a path sees deleted related rows, whatever the flag says.',
  'search-ignored': 'Where no field is searchable, `searchValue` is ignored.',
  'parts-deleted-along':
    'Deleting a record deletes its tabular rows. Restoring it does not bring them back.',
  'deleted-relations': 'Deleted related rows show unless `includeDeletedRelations` is false.',
  'remove-affects-none': 'A remove answers `{affected: 0}` whatever it deleted.',
  'update-affected': 'An update answers `{affected: 1}` in place of the row.',
  'update-unchanged-empty': 'An update that changes nothing answers `[]`, as for a missing id.',
  'no-node-catalogue': 'The catalogue of automation nodes answers 404.',
  'keyed-nodes': "An automation's nodes are an object keyed by id, not a list.",
  'title-field-fails': "Setting an entity's title field answers 500, and does nothing.",
  'title-field-late': 'A schema shows a new title field only after three seconds.',
  'bulk-stores-nothing': '`data-bulk` answers 201 and stores nothing.',
  'doc-takes-pages': 'Deleting a doc deletes its pages. Restoring it does not bring them back.',
};

export type Dialect = keyof typeof DIALECTS;

const isDialect = (name: string): name is Dialect => Object.hasOwn(DIALECTS, name);

export const ALL_DIALECTS = Object.keys(DIALECTS).filter(isDialect);

/** `all` stands for every one. */
export function dialectsNamed(names: readonly string[]): Set<Dialect> {
  const stranger = names.find((name) => name !== 'all' && !isDialect(name));
  if (stranger !== undefined)
    throw new RangeError(
      `There is no dialect "${stranger}". There are: ${ALL_DIALECTS.join(', ')}.`,
    );
  return new Set(names.includes('all') ? ALL_DIALECTS : names.filter(isDialect));
}
