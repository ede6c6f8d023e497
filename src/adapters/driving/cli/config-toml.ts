import { parse, patch } from '@decimalturn/toml-patch';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import type { ConfigFormat } from './config-format.js';

const table = z.record(z.string(), z.unknown());

function parsed(text: string): unknown {
  try {
    return parse(text);
  } catch (error) {
    // Not the library's message, which quotes the line, and so perhaps another server's key.
    const line = z.object({ line: z.number() }).safeParse(error).data?.line;
    throw new Error(`${line === undefined ? 'it' : `line ${line}`} is not TOML`);
  }
}

function valueAt(content: unknown, keys: string[]): unknown {
  return keys.reduce((inner, key) => table.safeParse(inner).data?.[key], content);
}

function withValue(content: unknown, [key, ...keys]: string[], value: unknown): unknown {
  if (key === undefined) return value;
  const own = table.parse(content ?? {});
  return { ...own, [key]: withValue(own[key], keys, value) };
}

function holds(text: string, content: unknown): boolean {
  try {
    return isDeepStrictEqual(structuredClone(parse(text)), structuredClone(content));
  } catch {
    return false;
  }
}

/** The library can put a list's bracket behind a comment, so what it wrote is read back. */
function patched(text: string, keys: string[], value: unknown): string {
  const content = parsed(text);
  if (isDeepStrictEqual(valueAt(content, keys), value)) return text;
  const wanted = withValue(content, keys, value);
  const after = patch(text, wanted);
  if (holds(after, wanted)) return after;
  throw new Error(`${keys.join('.')} cannot be rewritten as it is laid out, so remove it`);
}

/** The library would put a new entry on one line, at the top and away from the other servers. */
function withHeading(text: string, [section, name]: [string, string]): string {
  const isInline = new RegExp(`^\\s*["']?${section}["']?\\s*=`, 'm').test(text);
  if (isInline || valueAt(parsed(text), [section, name]) !== undefined) return text;
  const end = text.includes('\r\n') ? '\r\n' : '\n';
  const gap = text === '' ? '' : end.repeat(text.endsWith('\n') ? 1 : 2);
  return `${text}${gap}[${section}.${/^[\w-]+$/.test(name) ? name : JSON.stringify(name)}]${end}`;
}

export const TOML_CONFIG: ConfigFormat = {
  parse: parsed,
  withValues: (before, entry, values) =>
    values.reduce(
      (text, { at, value }) => patched(text, [...entry, ...at], value),
      withHeading(before, entry),
    ),
};
