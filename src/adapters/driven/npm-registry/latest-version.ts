import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'ini';
import { defaultUrl } from 'registry-url';
import * as z from 'zod';
import { messageOf } from '../../../domain/base/errors.js';
import { isVersion } from '../../../domain/base/text/versions.js';

const TIMEOUT_MS = 4000;

const npmrcShape = z.object({ registry: z.string().optional() });
// The version goes into an agent's instructions, so it must be a version and nothing more.
const packageShape = z.object({ 'dist-tags': z.object({ latest: z.string().refine(isVersion) }) });

export type GetText = (url: URL, signal: AbortSignal) => Promise<{ status: number; text: string }>;

/** The user's own choice. A project's .npmrc is left out: it may be a stranger's. */
async function registryUrl(): Promise<string> {
  const setting = (name: string): string | undefined =>
    [process.env[name], process.env[name.toUpperCase()]].find(Boolean);
  const npmrc = setting('npm_config_userconfig') ?? join(homedir(), '.npmrc');
  const saved = npmrcShape.safeParse(parse(await readFile(npmrc, 'utf8').catch(() => '')));
  return setting('npm_config_registry') ?? saved.data?.registry ?? defaultUrl;
}

export async function latestVersion(name: string, getText: GetText): Promise<string> {
  const address = `${(await registryUrl()).replace(/\/$/, '')}/${name}`;
  if (!URL.canParse(address)) throw new Error('The configured npm registry is not a URL.');
  const url = new URL(address);
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const { status, text } = await getText(url, signal).catch((error: unknown) => {
    const cause = signal.aborted ? `no answer in ${TIMEOUT_MS / 1000} seconds` : messageOf(error);
    throw new Error(`The registry ${url.host} cannot be reached: ${cause}.`);
  });
  try {
    return packageShape.parse(JSON.parse(text))['dist-tags'].latest;
  } catch {
    throw new Error(`The registry ${url.host} answered ${status}, with no version of ${name}.`);
  }
}
