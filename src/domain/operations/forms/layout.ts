import {
  entriesOf,
  isJsonObject,
  mapValues,
  objectOr,
  objectsIn,
  omitKeys,
  patched,
  textAt,
  valueAt,
  type Json,
  type JsonObject,
} from '../../base/json.js';
import { isKnownProp, kindOf } from './element-types.js';

export const MOST_COLUMNS = 12;

const BREAKPOINTS = ['lg', 'sm', 'default'];
const WHOLE_ROW = ['richtext', 'files', 'table', 'json'];

export const nameOf = (element: JsonObject): string => textAt(element, 'name') ?? '';

export const childrenOf = (element: JsonObject): JsonObject[] => objectsIn(element.schema);

export const allElements = (elements: JsonObject[]): JsonObject[] =>
  elements.flatMap((element) => [element, ...allElements(childrenOf(element))]);

/** A list with other elements in it. Its entries that are no elements stay where they were. */
export function withChildren(list: Json[], children: JsonObject[]): Json[] {
  const next: Json[] = [...children];
  for (const [at, entry] of list.entries()) if (!isJsonObject(entry)) next.splice(at, 0, entry);
  return next;
}

/** Changes each element of a tree, its children first. */
export function mapElements(
  elements: JsonObject[],
  change: (element: JsonObject) => JsonObject,
): JsonObject[] {
  return elements.map((element) =>
    change(
      Array.isArray(element.schema)
        ? {
            ...element,
            schema: withChildren(element.schema, mapElements(childrenOf(element), change)),
          }
        : element,
    ),
  );
}

const numberAt = (holder: Json | undefined, ...path: string[]): number | undefined => {
  const value = valueAt(holder, ...path);
  return typeof value === 'number' ? value : undefined;
};

export const columnsIn = (holder: Json | undefined): number | undefined =>
  numberAt(holder, 'columnsNumber');

export function boxOf(
  element: JsonObject,
  size = 'lg',
): Record<'x' | 'y' | 'width' | 'height', number> {
  return {
    x: numberAt(element, 'position', size, 'x') ?? 0,
    y: numberAt(element, 'position', size, 'y') ?? 0,
    width: numberAt(element, 'columns', size, 'container') ?? 1,
    height: numberAt(element, 'rows', size, 'container') ?? 1,
  };
}

const rowAfter = (elements: JsonObject[], size: string): number =>
  elements
    .map((element) => boxOf(element, size))
    .reduce((most, { y, height }) => Math.max(most, y + height), 1);

function positioned(
  element: JsonObject,
  width: number,
  placeAt: (size: string) => JsonObject,
): JsonObject {
  return {
    ...element,
    position: {
      ...objectOr(element.position),
      ...Object.fromEntries(BREAKPOINTS.map((size) => [size, placeAt(size)])),
    },
    columns: {
      ...objectOr(element.columns),
      lg: { ...objectOr(valueAt(element.columns, 'lg')), container: width },
    },
    rows: element.rows ?? { lg: { container: 1 } },
  };
}

function widthIn(element: JsonObject, columns: number): number {
  const isWide =
    WHOLE_ROW.includes(textAt(element, 'type') ?? '') || kindOf(element) === 'container';
  return Math.min(
    numberAt(element, 'columns', 'lg', 'container') ?? (isWide ? columns : 1),
    columns,
  );
}

/** In the last row if it has room, else in a new one. No sibling moves. */
export function appended(
  siblings: JsonObject[],
  element: JsonObject,
  columns: number,
): JsonObject[] {
  const [width, lastRow] = [widthIn(element, columns), rowAfter(siblings, 'lg') - 1];
  const inLastRow = siblings
    .map((sibling) => boxOf(sibling))
    .filter(({ y, height }) => y + height > lastRow);
  const x = inLastRow.reduce((most, box) => Math.max(most, box.x + box.width), 1);
  const fits = lastRow > 0 && x + width - 1 <= columns;
  // Narrow screens show one element under another.
  return [
    ...siblings,
    positioned(element, width, (size) =>
      size === 'lg' && fits ? { x, y: lastRow } : { x: 1, y: rowAfter(siblings, size) },
    ),
  ];
}

/** In a row of its own under the anchor, with the rows below making way. */
export function insertedAfter(
  siblings: JsonObject[],
  anchor: JsonObject,
  element: JsonObject,
  columns: number,
): JsonObject[] {
  const rowOf = (size: string): number =>
    rowAfter(
      siblings.filter((sibling) => boxOf(sibling, size).y <= boxOf(anchor, size).y),
      size,
    );
  // Beside a tall element, the rows below the anchor start above the new row.
  const dropAt = (size: string): number => {
    const below = siblings
      .map((sibling) => boxOf(sibling, size).y)
      .filter((y) => y > boxOf(anchor, size).y);
    return boxOf(element, size).height + Math.max(0, rowOf(size) - Math.min(...below));
  };
  const sizes = new Set(siblings.flatMap(({ position }) => Object.keys(objectOr(position))));
  const drops = new Map([...sizes].map((size) => [size, dropAt(size)]));
  const lowered = siblings.map((sibling) => ({
    ...sibling,
    ...(isJsonObject(sibling.position) && {
      position: mapValues(sibling.position, (place, size) => {
        const { y } = boxOf(sibling, size);
        return y > boxOf(anchor, size).y
          ? { ...objectOr(place), y: y + (drops.get(size) ?? 0) }
          : place;
      }),
    }),
  }));
  const placed = positioned(element, widthIn(element, columns), (size) => ({
    x: 1,
    y: rowOf(size),
  }));
  return [
    ...lowered.slice(0, siblings.indexOf(anchor) + 1),
    placed,
    ...lowered.slice(siblings.indexOf(anchor) + 1),
  ];
}

/**
 * An element as the platform's own clients store it. Version 2.0.0 wrote a field's number as
 * `fieldId`, and `additionalRequestFields` inside `items`: its files and forms are read as meant.
 */
export function asStored(element: JsonObject): JsonObject {
  const { additionalRequestFields, ...items } = objectOr(element.items);
  return {
    ...(additionalRequestFields !== undefined && { additionalRequestFields }),
    ...element,
    fieldId: textAt(element, 'fieldId') ?? textAt(element, 'name'),
    ...(additionalRequestFields !== undefined && { items }),
  };
}

/** A `fieldId` that only repeats the name follows it, so it is left for `asStored` to fill in. */
export function withoutOwnFieldId(element: JsonObject): JsonObject {
  return asStored(element).fieldId === element.name ? omitKeys(element, ['fieldId']) : element;
}

/** Gives an id and a place to each element that has none. */
export function laidOut(elements: JsonObject[], columns: number): JsonObject[] {
  const whole = elements.map((element): JsonObject => ({
    ...asStored(element),
    id: element.id ?? crypto.randomUUID(),
    ...(Array.isArray(element.schema) &&
      element.schema.every(isJsonObject) && {
        schema: laidOut(childrenOf(element), columnsIn(element) ?? columns),
      }),
  }));
  let placed = whole.filter(({ position }) => position !== undefined);
  return whole.map((element) =>
    element.position === undefined
      ? ((placed = appended(placed, element, columns)).at(-1) ?? element)
      : element,
  );
}

/** A layout is a list of elements, bare or under one of these keys. */
const HOLDING_KEYS = ['schema', 'formShema', 'formSchema', 'elements', 'components', 'items'];

export const holdingKey = (wrapper: Json | undefined): string | undefined =>
  HOLDING_KEYS.find((key) => Array.isArray(valueAt(wrapper, key)));

export const listIn = (layout: Json | undefined): Json | undefined =>
  Array.isArray(layout) ? layout : valueAt(layout, holdingKey(layout) ?? '');

/** The script that a form's `data` holds, which the platform spells so. */
export const codeIn = (data: Json | undefined): string => textAt(data, 'formModul')?.trim() ?? '';

export const gridOf = (layout: Json | undefined): number | undefined =>
  columnsIn(layout) ??
  columnsIn(valueAt(layout, 'formSettings')) ??
  columnsIn(valueAt(layout, 'settings'));

/** Each given element, with the props of its stored self that are not in our catalogue. */
export function keepingUnknown(stored: JsonObject[], given: JsonObject[]): JsonObject[] {
  const olds = allElements(stored);
  const givenIds = new Set(allElements(given).map(({ id }) => id));
  return mapElements(given, (element) => {
    // A layout that was generated again has the same names under new ids.
    const old =
      olds.find(({ id }) => id !== undefined && id === element.id) ??
      olds.find(
        (one) => nameOf(one) === nameOf(element) && (one.id === undefined || !givenIds.has(one.id)),
      );
    if (!old || old.type !== element.type) return element;
    const kept = entriesOf(withoutOwnFieldId(old)).filter(
      ([prop]) =>
        ['id', 'fieldId'].includes(prop) || (prop !== 'schema' && !isKnownProp(old, prop)),
    );
    return patched(Object.fromEntries(kept), element);
  });
}

/** The grid that given positions need. */
export function widthOf(elements: JsonObject[]): number {
  const ends = elements
    .map((element) => boxOf(element))
    .map(({ x, width }) => (x > 0 ? x + width - 1 : 2));
  return Math.min(Math.max(1, ...ends), MOST_COLUMNS);
}
