import { unlessRefused } from '../../base/errors.js';
import type { Schemas } from '../schemas/schemas.js';

/** The platform documents no address on Users, so the live schema says whether there is one. */
export async function emailField(schemas: Schemas, entity: string): Promise<string | undefined> {
  const fields = (await unlessRefused(schemas.of(entity)))?.fields ?? [];
  const texts = fields.filter(({ type }) => type === 'text');
  const field =
    texts.find(({ name }) => /^e-?mail$/i.test(name)) ??
    texts.find(({ subType }) => subType === 'email');
  return field?.name;
}
