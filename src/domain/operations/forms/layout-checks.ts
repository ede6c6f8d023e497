import * as z from 'zod';
import { invalidArgument } from '../../base/errors.js';
import {
  entriesOf,
  objectOr,
  objectsIn,
  textAt,
  valueAt,
  type Json,
  type JsonObject,
} from '../../base/json.js';
import { nearestHint } from '../../base/text/nearest.js';
import { quote } from '../../base/text/quote.js';
import { jsonValue } from '../../core/call/argument-types.js';
import { textsOf } from '../../core/read/titles.js';
import { ELEMENT_TYPES, isKnownProp } from './element-types.js';
import { bindingFaults, boundInputs, coverageFaults, type FormEntity } from './entity-checks.js';
import { FINDING_CODES, isWarning, type Fault, type FindingCode } from './finding-codes.js';
import {
  allElements,
  boxOf,
  childrenOf,
  columnsIn,
  gridOf,
  holdingKey,
  listIn,
  MOST_COLUMNS,
  nameOf,
} from './layout.js';
import { isWellFormed, rulesOf } from './rules.js';

const MOST_ELEMENTS = 2000;

export type FormFinding = { code: FindingCode; path: string; message: string; fix: string };
export type Verdict = { passed: boolean; errors: FormFinding[]; warnings: FormFinding[] };

interface Placed {
  element: JsonObject;
  path: string;
  /** Missing where its container lays its children out by itself, as tabs do. */
  grid: { columns: number; earlier: JsonObject[] } | undefined;
}

export const conditionShape = z.object({
  field: z.string(),
  comparator: z.string(),
  value: jsonValue.optional(),
  action: z.enum(['show', 'hide', 'disable', 'enable']),
});

const when = (condition: boolean, ...fault: Fault): Fault[] => (condition ? [fault] : []);

function placedIn(list: Json[], path: string, columns: number, isGrid: boolean): Placed[] {
  return list.flatMap((item, at) => {
    const [element, here] = [objectOr(item), `${path}[${at}]`];
    const children = Array.isArray(element.schema) ? element.schema : [];
    return [
      {
        element,
        path: here,
        grid: isGrid ? { columns, earlier: objectsIn(list.slice(0, at)) } : undefined,
      },
      ...placedIn(
        children,
        `${here}.schema`,
        columnsIn(element) ?? columns,
        element.type === 'group',
      ),
    ];
  });
}

function identityFaults(element: JsonObject, earlier: JsonObject[]): Fault[] {
  return (['id', 'name'] as const).flatMap((key): Fault[] => {
    if (textsOf(element[key]).join('') === '') return [[`missing-${key}`, key]];
    return when(
      earlier.some((other) => other[key] === element[key]),
      `repeated-${key}`,
      key,
      quote(element[key]),
    );
  });
}

function typeFaults(element: JsonObject): Fault[] {
  const name = textAt(element, 'type');
  if (!name) return [['missing-type', 'type']];
  const type = ELEMENT_TYPES.get(name);
  if (!type)
    return [
      ['unknown-type', 'type', `${quote(name)}.${nearestHint(name, [...ELEMENT_TYPES.keys()])}`],
    ];
  const propFaults = entriesOf(element).flatMap(([prop, value]): Fault[] => {
    const allowed = type.props?.[prop];
    if (Array.isArray(allowed))
      return when(!allowed.some((one) => one === value), 'unknown-value', prop, quote(value));
    return when(
      type.props !== undefined && prop !== 'schema' && !isKnownProp(element, prop),
      'unknown-prop',
      prop,
      prop,
    );
  });
  return [
    ...when(
      type.kind === 'container' && !Array.isArray(element.schema),
      'missing-children',
      'schema',
    ),
    ...when(
      type.kind === 'input' && name !== 'table' && childrenOf(element).length > 0,
      'stray-children',
      'schema',
    ),
    ...when(
      type.kind === 'input' && textsOf(element.label).join('').trim() === '',
      'missing-label',
      'label',
    ),
    ...when(
      /^(select|userSelect)$/.test(name) && !hasSource(element.items),
      'missing-source',
      'items',
    ),
    ...propFaults,
  ];
}

function hasSource(items: Json | undefined): boolean {
  if (Array.isArray(items)) return items.length > 0;
  const entity = textAt(items, 'targetEntityName');
  return Boolean(entity === 'Enums' ? valueAt(items, 'enum_id') : entity);
}

function gridFaults({ element, grid }: Placed): Fault[] {
  const own = when((columnsIn(element) ?? 1) > MOST_COLUMNS, 'out-of-grid', 'columnsNumber');
  if (!grid) return own;
  const box = boxOf(element);
  if (!Object.values(box).every((number) => Number.isInteger(number) && number >= 1))
    return [['bad-position', 'position']];
  // Elements that conditions show in turn may share a cell.
  const isOptional = (one: JsonObject): boolean =>
    one.hidden === true || objectsIn(one.conditions).length > 0;
  const covered = grid.earlier.find((other) => {
    const { x, y, width, height } = boxOf(other);
    const meets =
      x < box.x + box.width && box.x < x + width && y < box.y + box.height && box.y < y + height;
    return meets && !(isOptional(other) && isOptional(element));
  });
  return [
    ...own,
    ...when(
      box.x + box.width - 1 > grid.columns,
      'out-of-grid',
      'position',
      `the grid has ${grid.columns}`,
    ),
    ...when(covered !== undefined, 'overlap', 'position', `it covers ${nameOf(covered ?? {})}`),
  ];
}

function conditionFaults(element: JsonObject, named: Map<string, JsonObject>): Fault[] {
  const watchedBy = (one: JsonObject | undefined): string[] =>
    objectsIn(one?.conditions).map((condition) => textAt(condition, 'field')?.split('.')[0] ?? '');
  const watched = new Set(watchedBy(element));
  for (const name of watched) for (const next of watchedBy(named.get(name))) watched.add(next);
  const faults = [element.conditions ?? []].flat().flatMap((given, at): Fault[] => {
    const condition = conditionShape.safeParse(given).data;
    if (!condition) return [['bad-condition', `conditions[${at}]`]];
    return when(
      !named.has(condition.field.split('.')[0] ?? ''),
      'lost-condition',
      `conditions[${at}].field`,
      condition.field,
    );
  });
  return [
    ...faults,
    ...when(
      nameOf(element) !== '' && watched.has(nameOf(element)),
      'circular-condition',
      'conditions',
    ),
  ];
}

function finding(path: string, owner: string, [code, place, detail]: Fault): FormFinding {
  const [meaning, fix] = FINDING_CODES[code];
  const message = `${owner && `${owner}: `}${meaning}${detail === undefined ? '' : ` (${detail})`}.`;
  return { code, path: place === undefined ? path : `${path}.${place}`, message, fix };
}

/** Checks the structure of a layout, and that it fits `entity`. It reads no tenant. */
export function judgeLayout(
  layout: Json,
  columns = gridOf(layout) ?? MOST_COLUMNS,
  entity?: FormEntity,
): Verdict {
  const list = listIn(layout);
  if (!Array.isArray(list))
    return { passed: false, errors: [finding('$', '', ['bad-shape'])], warnings: [] };
  if (Math.max(allElements(objectsIn(list)).length, list.length) > MOST_ELEMENTS)
    throw invalidArgument(`The layout has over ${MOST_ELEMENTS} elements.`, 'Split the form.');
  const key = holdingKey(layout);
  const placed = placedIn(
    list,
    key === undefined ? '$' : `$.${key}`,
    Math.min(columns, MOST_COLUMNS),
    true,
  );
  const elements = placed.map(({ element }) => element);
  const named = new Map(elements.map((element) => [nameOf(element), element]));
  const inputs = new Set(boundInputs(objectsIn(list)));
  const own = placed.flatMap((one, at) => {
    const { element, path } = one;
    const faults: Fault[] =
      Object.keys(element).length === 0
        ? [['bad-shape']]
        : [
            ...identityFaults(element, elements.slice(0, at)),
            ...typeFaults(element),
            ...gridFaults(one),
            ...rulesOf(element).flatMap((rule, index) =>
              when(!isWellFormed(rule), 'bad-rule', `rules[${index}]`, quote(rule)),
            ),
            ...conditionFaults(element, named),
            ...(entity && inputs.has(element) ? bindingFaults(element, entity) : []),
          ];
    return faults.map((fault) => finding(path, nameOf(element), fault));
  });
  const gaps = entity && elements.length > 0 ? coverageFaults(elements, entity) : [];
  const findings = [...own, ...gaps.map((fault) => finding('$', '', fault))];
  const errors = findings.filter(({ code }) => !isWarning(code));
  return {
    passed: errors.length === 0,
    errors,
    warnings: findings.filter(({ code }) => isWarning(code)),
  };
}
