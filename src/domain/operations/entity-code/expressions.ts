import { textAt, type Json } from '../../base/json.js';
import type { Decorator, Expression } from '../../ports/source-reader.js';

export const propsOf = (expression: Expression | undefined): Map<string, Expression> =>
  expression?.kind === 'object' ? expression.props : new Map<string, Expression>();

export const itemsOf = (expression: Expression | undefined): Expression[] =>
  expression?.kind === 'array' ? expression.items : [];

export const literalIn = (expression: Expression | undefined): Json | undefined =>
  expression?.kind === 'literal' ? expression.value : undefined;

export const stringsOf = (expression: Expression | undefined): string[] =>
  partsOf(expression).flatMap((part) => textAt(literalIn(part)) ?? []);

/** The declaration that a name, or a thunk of one, stands for. */
export function declarationOf(expression: Expression | undefined): string | undefined {
  if (expression?.kind === 'thunk') return declarationOf(expression.body);
  return expression?.kind === 'reference' ? expression.id : undefined;
}

/** An expression and everything in its lists, objects and calls, in the order written. */
export function partsOf(expression: Expression | undefined): Expression[] {
  if (!expression) return [];
  const inner =
    expression.kind === 'call'
      ? expression.args
      : [...itemsOf(expression), ...propsOf(expression).values()];
  return [expression, ...inner.flatMap(partsOf)];
}

export const isSpread = (expression: Expression): boolean =>
  'open' in expression && expression.open;

/** Its value shows only when the code runs. */
export const isIndirect = (expression: Expression): boolean =>
  isSpread(expression) || ['reference', 'call', 'unknown'].includes(expression.kind);

export const optionsIn = (decorator: Decorator): Map<string, Expression> =>
  propsOf(decorator.args.find(({ kind }) => kind === 'object'));
