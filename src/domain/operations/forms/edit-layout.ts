import { invalidArgument, SuppaError } from '../../base/errors.js';
import type { JsonObject } from '../../base/json.js';
import { nearestHint } from '../../base/text/nearest.js';
import { quote } from '../../base/text/quote.js';
import {
  allElements,
  appended,
  childrenOf,
  columnsIn,
  insertedAfter,
  nameOf,
  withChildren,
} from './layout.js';

/** As a container's name, the form itself. */
const ROOT = 'root';

export function elementNamed(elements: JsonObject[], name: string): JsonObject {
  const all = allElements(elements);
  const found =
    all.find((element) => nameOf(element) === name) ?? all.find(({ id }) => id === name);
  if (found) return found;
  throw new SuppaError(
    'not_found',
    `The form has no element ${quote(name)}.${nearestHint(name, all.map(nameOf))}`,
    'get_form shows its elements.',
  );
}

type Edit = (
  siblings: JsonObject[],
  columns: number,
  holder: JsonObject | undefined,
) => JsonObject[] | undefined;

/** Applies an edit to the list of siblings that it answers for. */
function editLevel(
  elements: JsonObject[],
  columns: number,
  edit: Edit,
  holder?: JsonObject,
): JsonObject[] {
  return (
    edit(elements, columns, holder) ??
    elements.map((element) =>
      Array.isArray(element.schema)
        ? {
            ...element,
            schema: withChildren(
              element.schema,
              editLevel(childrenOf(element), columnsIn(element) ?? columns, edit, element),
            ),
          }
        : element,
    )
  );
}

export function replaced(
  elements: JsonObject[],
  old: JsonObject,
  ...next: JsonObject[]
): JsonObject[] {
  return editLevel(elements, 1, (siblings) =>
    siblings.includes(old) ? siblings.flatMap((one) => (one === old ? next : [one])) : undefined,
  );
}

export interface Spot {
  after?: string | undefined;
  container?: string | undefined;
}

export function placedAt(
  elements: JsonObject[],
  columns: number,
  element: JsonObject,
  { after, container = ROOT }: Spot,
): JsonObject[] {
  const holder = container === ROOT ? undefined : elementNamed(elements, container);
  if (holder && !Array.isArray(holder.schema))
    throw invalidArgument(`${container} holds no elements.`, 'Name a group, or a tab.');
  if (after === undefined)
    return editLevel(elements, columns, (siblings, grid, own) =>
      own === holder ? appended(siblings, element, grid) : undefined,
    );
  const anchor = elementNamed(elements, after);
  if (holder && !childrenOf(holder).includes(anchor))
    throw invalidArgument(`${after} is not in ${container}.`, 'Give after or container, not both.');
  return editLevel(elements, columns, (siblings, grid) =>
    siblings.includes(anchor) ? insertedAfter(siblings, anchor, element, grid) : undefined,
  );
}
