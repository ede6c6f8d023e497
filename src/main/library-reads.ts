import type { Answer } from '../domain/core/call/answer.js';
import type { CallContext, RowLimits } from '../domain/core/call/call-context.js';
import type { BuiltInOperation, InputOf, Named, ResultOf } from './library-calls.js';

type Options = Pick<RowLimits, 'all'>;

/** `context.read`, with the types of the built-in operations. */
export function callRead<Name extends BuiltInOperation['name']>(
  context: CallContext,
  name: Name,
  args: InputOf<Named<BuiltInOperation, Name>>,
  options?: Options,
): Promise<Answer<ResultOf<Named<BuiltInOperation, Name>>>>;
export function callRead(
  context: CallContext,
  name: string,
  args: Record<string, unknown>,
  options?: Options,
): Promise<Answer<unknown>> {
  return context.read(name, args, options);
}
