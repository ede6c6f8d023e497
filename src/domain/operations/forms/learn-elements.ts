import { entriesOf, objectsIn, textAt, type JsonObject } from '../../base/json.js';
import { quote } from '../../base/text/quote.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { readListing } from '../../core/read/read-listing.js';
import { isKnownProp } from './element-types.js';
import { allElements, listIn } from './layout.js';
import { formListing } from './stored-form.js';

const MOST_FORMS = 1000;

export type Learnt = Map<string, { props: JsonObject; forms: number[] }>;

/** The types in the tenant's own forms, with one example of each prop that the catalogue lacks. */
export async function learnElements(context: ReadContext): Promise<Learnt> {
  const stored = await readListing(context, await formListing(context), { limit: MOST_FORMS });
  const learnt: Learnt = new Map();
  for (const { id, elements, draft } of stored) {
    for (const element of allElements([...elements, ...objectsIn(listIn(draft))])) {
      const type = textAt(element, 'type') ?? '';
      const { props, forms } = learnt.get(type) ?? { props: {}, forms: [] };
      const news = entriesOf(element)
        .filter(([prop]) => !isKnownProp(element, prop))
        .map(([prop, value]) => [prop, `Seen as ${quote(value)}`] as const);
      if (type !== '')
        learnt.set(type, {
          props: { ...Object.fromEntries(news), ...props },
          forms: [...new Set([...forms, id])],
        });
    }
  }
  return learnt;
}
