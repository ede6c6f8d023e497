import { isNode, LineCounter, parseDocument, stringify, type Document } from 'yaml';
import { toDotPath } from 'zod/v4/core';
import { invalidArgument } from '../../../base/errors.js';
import { assertJson, MAX_NESTING } from '../../../base/json-text.js';
import type { Json } from '../../../base/json.js';
import { fieldTypeNamed } from '../../../core/write/fields/field-types.js';
import { modelShape } from './model-shape.js';
import type { SchemaModel } from './model.js';
import { hintFor, readYaml, Spelt, withoutFence } from './read-yaml.js';

const MENDS = 'Mend the file. docs/building.md has its format.';

const FREE_FORM = ['forms', 'default', 'graph'];

const DEFAULT_IS_TEXT = ['text', 'enum', 'multi-enum', 'many-to-one', 'many-to-many'];

const TEXT_KEYS = /^(value|values|title|[a-z]{2})$/;

/** Past this, finding the line of a fault would take more memory than reading the file. */
const LARGEST_LOCATED = 100_000;
/** Aliases can make a small file stand for any number of them. */
const MOST_VALUES = 2_000_000;

type Reading = 'plain' | 'text' | 'free';

function readingUnder(key: string, owner: Record<string, unknown>, outer: Reading): Reading {
  if (outer === 'free') return outer;
  const type = typeof owner.type === 'string' ? fieldTypeNamed(owner.type)?.type : undefined;
  if (key === 'default' && DEFAULT_IS_TEXT.includes(type ?? '')) return 'text';
  return FREE_FORM.includes(key) ? 'free' : TEXT_KEYS.test(key) ? 'text' : 'plain';
}

/** YAML would read the context 007 as the number 7, and the title 2027 as no text at all. */
function withTextAsTyped(root: unknown, source: string): unknown {
  let values = 0;
  function read(value: unknown, reading: Reading, depth: number): unknown {
    if ((values += 1) > MOST_VALUES || depth > MAX_NESTING)
      throw invalidArgument(
        `${source} is too large or too deep once its aliases are filled in.`,
        MENDS,
      );
    if (value instanceof Spelt) return reading === 'text' ? value.toString() : value.value;
    if (typeof value === 'number' || typeof value === 'boolean')
      return reading === 'text' ? String(value) : value;
    if (Array.isArray(value)) return value.map((item) => read(item, reading, depth + 1));
    if (typeof value !== 'object' || value === null) return value;
    const entries = Object.entries(value);
    const owner: Record<string, unknown> = Object.fromEntries(entries);
    return Object.fromEntries(
      entries.map(([key, inner]) => [
        key,
        read(inner, readingUnder(key, owner, reading), depth + 1),
      ]),
    );
  }
  return read(root, 'plain', 0);
}

function offsetOf(document: Document, path: PropertyKey[]): number {
  const node = document.getIn(path, true);
  return isNode(node) || path.length === 0
    ? ((isNode(node) ? node.range?.[0] : 0) ?? 0)
    : offsetOf(document, path.slice(0, -1));
}

/** Says where a path stands. The parser that knows takes a kilobyte for each value, so it reads only a faulty file. */
function locator(text: string, source: string): (path: PropertyKey[]) => string {
  if (text.length > LARGEST_LOCATED) return () => source;
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, uniqueKeys: false });
  return (path) => {
    const { line, col } = lineCounter.linePos(offsetOf(document, path));
    return `${source}, line ${line}, column ${col}`;
  };
}

export function parseModel(given: string, source: string): SchemaModel {
  const text = withoutFence(given.replace(/^\uFEFF/, ''));
  const content = withTextAsTyped(readYaml(text, source, MENDS), source);
  assertJson(content, source);
  const parsed = modelShape.safeParse(content);
  if (parsed.success) return { ...parsed.data, statesEveryDefault: parsed.data.version > 1 };
  const placeOf = locator(text, source);
  const faults = parsed.error.issues.slice(0, 5).map((issue) => {
    const path =
      issue.code === 'unrecognized_keys' ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path;
    return `${placeOf(path)}: ${toDotPath(path)} ${issue.message.replace(/\.$/, '')}.`;
  });
  throw invalidArgument(faults.join(' ') + hintFor(text), MENDS);
}

export const toYaml = (value: Json): string =>
  stringify(value, { lineWidth: 0, aliasDuplicateObjects: false });
