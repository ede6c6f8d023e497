import { readFile } from 'node:fs/promises';
import { decode } from 'whatwg-encoding';
import * as z from 'zod';
import { messageOf, SuppaError } from '../../../domain/base/errors.js';
import { parseJsonText } from '../../../domain/base/json-text.js';
import { profileSchema, retiredEntries } from './profile.js';
import { anyJson } from './replies.js';
import type { Wire } from './routes.js';

const MAX_PROFILE_BYTES = 100_000;

function badProfile(path: string, fault: string): SuppaError {
  return new SuppaError(
    'invalid_setting',
    `The profile ${path} cannot be used: ${fault.replace(/\.$/, '')}.`,
    'Mend or remove that file. docs/platform.md has its format.',
  );
}

export async function readProfile(path: string, size: number): Promise<Wire> {
  if (size > MAX_PROFILE_BYTES) throw badProfile(path, `it is over ${MAX_PROFILE_BYTES} bytes`);

  let content: unknown;
  try {
    content = parseJsonText(decode(await readFile(path), 'UTF-8'), 'it');
  } catch (error) {
    throw badProfile(path, messageOf(error));
  }
  const parsed = profileSchema.safeParse(content);
  if (parsed.success)
    return { ...parsed.data, profilePath: path, retired: retiredEntries(anyJson.parse(content)) };
  const faults = parsed.error.issues.map(({ path: place, message }) =>
    `${z.core.toDotPath(place)} ${message}`.trim(),
  );
  throw badProfile(path, faults.slice(0, 5).join('; '));
}
