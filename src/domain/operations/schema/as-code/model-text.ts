import {
  isNode,
  isPair,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  stringify,
  visit,
  type Document,
} from 'yaml';
import { toDotPath } from 'zod/v4/core';
import { invalidArgument, messageOf } from '../../../base/errors.js';
import { assertJson } from '../../../base/json-text.js';
import type { Json } from '../../../base/json.js';
import { fieldTypeNamed } from '../../../core/write/fields/field-types.js';
import { modelShape } from './model-shape.js';
import type { SchemaModel } from './model.js';

const MENDS = 'Mend the file. docs/schema.md has its format.';

const FREE_FORM = ['forms', 'default', 'graph'];

const DEFAULT_IS_TEXT = ['text', 'enum', 'multi-enum', 'many-to-one', 'many-to-many'];

const isUnder = (path: readonly unknown[], keys: string[]): boolean =>
  path.some(
    (above) => isPair(above) && isScalar(above.key) && keys.includes(String(above.key.value)),
  );

/** YAML would read the context 007 as the number 7, and the title 2027 as no text at all. */
function keepTextAsTyped(document: Document): void {
  visit(document, {
    Map(_, field, path) {
      if (isUnder(path, FREE_FORM)) return;
      const [type, given] = [field.get('type'), field.get('default', true)];
      const holdsText =
        typeof type === 'string' && DEFAULT_IS_TEXT.includes(fieldTypeNamed(type)?.type ?? '');
      for (const one of isSeq(given) ? given.items : [given])
        if (holdsText && isScalar(one) && one.value !== null) one.value = one.source ?? one.value;
    },
    Scalar(key, node, path) {
      const owner = path.findLast((ancestor) => 'key' in ancestor);
      const name = owner && 'key' in owner && isScalar(owner.key) ? String(owner.key.value) : '';
      const isFreeForm = isUnder(path, FREE_FORM);
      const isText = key !== 'key' && !isFreeForm && /^(value|values|title|[a-z]{2})$/.test(name);
      if (isText && node.value !== null) node.value = node.source ?? node.value;
    },
  });
}

function offsetOf(document: Document, path: PropertyKey[]): number {
  const node = document.getIn(path, true);
  return isNode(node) || path.length === 0
    ? ((isNode(node) ? node.range?.[0] : 0) ?? 0)
    : offsetOf(document, path.slice(0, -1));
}

/** JSON is YAML too, so one parser reads both and knows where everything stands. */
export function parseModel(text: string, source: string): SchemaModel {
  const lineCounter = new LineCounter();
  const at = (offset: number): string => {
    const { line, col } = lineCounter.linePos(offset);
    return `${source}, line ${line}, column ${col}`;
  };
  const document = parseDocument(text.replace(/^\uFEFF/, ''), { lineCounter, prettyErrors: false });
  const [broken] = document.errors;
  if (broken) throw invalidArgument(`${at(broken.pos[0])}: ${broken.message}.`, MENDS);
  let content: unknown;
  try {
    keepTextAsTyped(document);
    content = document.toJS();
  } catch (error) {
    throw invalidArgument(`${source}: ${messageOf(error)}.`, MENDS);
  }
  assertJson(content, source);
  const parsed = modelShape.safeParse(content);
  if (parsed.success) return { ...parsed.data, statesEveryDefault: parsed.data.version > 1 };
  const faults = parsed.error.issues.slice(0, 5).map((issue) => {
    const path =
      issue.code === 'unrecognized_keys' ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path;
    return `${at(offsetOf(document, path))}: ${toDotPath(path)} ${issue.message.replace(/\.$/, '')}.`;
  });
  throw invalidArgument(faults.join(' '), MENDS);
}

export const toYaml = (value: Json): string =>
  stringify(value, { lineWidth: 0, aliasDuplicateObjects: false });
