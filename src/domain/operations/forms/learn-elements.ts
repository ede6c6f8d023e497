import { entriesOf, objectsIn, textAt, type JsonObject } from '../../base/json.js';
import { quote } from '../../base/text/quote.js';
import type { CallContext } from '../../core/operation/call-context.js';
import { readRows } from '../../core/read/read-rows.js';
import { isKnownProp } from './element-types.js';
import { allElements, listIn } from './layout.js';
import { layoutColumns } from './stored-form.js';

const MOST_FORMS = 1000;

export type Learnt = Map<string, { props: JsonObject; forms: number[] }>;

/** The types in the tenant's own forms, with one example of each prop that the catalogue lacks. */
export async function learnElements(context: CallContext): Promise<Learnt> {
  const rows = await readRows(
    context,
    'Forms',
    { defaults: await layoutColumns(context) },
    { limit: MOST_FORMS, offset: 0 },
  );
  const learnt: Learnt = new Map();
  for (const row of rows) {
    for (const element of allElements(
      [row.data, row.schema].flatMap((layout) => objectsIn(listIn(layout))),
    )) {
      const type = textAt(element, 'type') ?? '';
      const { props, forms } = learnt.get(type) ?? { props: {}, forms: [] };
      const news = entriesOf(element)
        .filter(([prop]) => !isKnownProp(element, prop))
        .map(([prop, value]) => [prop, `Seen as ${quote(value)}`] as const);
      if (type !== '')
        learnt.set(type, {
          props: { ...Object.fromEntries(news), ...props },
          forms: [...new Set([...forms, row.id])],
        });
    }
  }
  return learnt;
}
