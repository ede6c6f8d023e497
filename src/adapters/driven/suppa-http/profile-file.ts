import { readFile } from 'node:fs/promises';
import { toDotPath } from 'zod/v4/core';
import { messageOf, SuppaError } from '../../../domain/base/errors.js';
import { parseJsonText } from '../../../domain/base/json-text.js';
import { isJsonObject, omitKeys, type Json } from '../../../domain/base/json.js';
import { decodeText } from '../../../domain/base/text/decode.js';
import { profileSchema } from './profile.js';
import { anyJson } from './replies.js';
import type { Wire } from './routes.js';

const MAX_PROFILE_BYTES = 100_000;

/** Guesses that the vendor's sources have since settled, which a stored profile may still correct. */
const RETIRED: Record<string, string[]> = {
  routes: ['createTabularPart', 'updateEntity', 'signIn', 'refresh'],
  keys: ['titleField', 'signInCallback', 'signInState', 'refreshToken'],
  entities: [
    'workspaces',
    'menuItems',
    'automations',
    'automationRuns',
    'automationSteps',
    'automationNodeTypes',
  ],
};

function withoutRetired(profile: Json): Json {
  if (!isJsonObject(profile)) return profile;
  const sections = Object.entries(RETIRED).flatMap(([section, names]) => {
    const entries = profile[section];
    return isJsonObject(entries) ? [[section, omitKeys(entries, names)] as const] : [];
  });
  return { ...profile, ...Object.fromEntries(sections) };
}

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
    content = parseJsonText(decodeText(await readFile(path), 'it'), 'it');
  } catch (error) {
    throw badProfile(path, messageOf(error));
  }
  const parsed = profileSchema.safeParse(withoutRetired(anyJson.parse(content)));
  if (parsed.success) return { ...parsed.data, profilePath: path };
  const faults = parsed.error.issues.map(({ path: place, message }) =>
    `${toDotPath(place)} ${message}`.trim(),
  );
  throw badProfile(path, faults.slice(0, 5).join('; '));
}
