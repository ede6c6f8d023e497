import type { ElicitRequestFormParams, ElicitResult } from '@modelcontextprotocol/sdk/types.js';
import type { Person } from '../../../domain/ports/person.js';

type Elicit = (
  form: ElicitRequestFormParams,
  signal: AbortSignal | undefined,
) => Promise<ElicitResult>;
type Property = ElicitRequestFormParams['requestedSchema']['properties'][string];

/** The person behind a host that supports elicitation. */
export function personBehind(elicit: Elicit): Person {
  async function ask(
    message: string,
    name: string,
    property: Property,
    signal: AbortSignal | undefined,
  ): Promise<unknown> {
    const { action, content } = await elicit(
      {
        message,
        requestedSchema: { type: 'object', properties: { [name]: property }, required: [name] },
      },
      signal,
    );
    return action === 'accept' ? content?.[name] : undefined;
  }
  return {
    // A form with no field would do, but some hosts accept such a form unasked.
    approve: async (preview, signal) =>
      (await ask(preview, 'approve', { type: 'boolean', title: 'Apply this change' }, signal)) ===
      true,
    async choose(question, options, signal) {
      const chosen = await ask(
        question,
        'choice',
        { type: 'string', title: 'Record', enum: options },
        signal,
      );
      const at = options.findIndex((option) => option === chosen);
      return at === -1 ? undefined : at;
    },
  };
}
