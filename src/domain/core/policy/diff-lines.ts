import { stringify } from 'safe-stable-stringify';
import { commonPairs } from '../../base/align.js';
import { isJsonObject, objectOr, type Json, type JsonObject } from '../../base/json.js';

const LONG = 200;
/** How much of what two long texts share is shown on each side of their difference. */
const CONTEXT = 40;
const PIECES = /[^]{1,500}/gu;

type Value = Json | undefined;

const isLong = (value: Value): boolean => JSON.stringify(value ?? null).length > LONG;
const isSame = (a: Value, b: Value): boolean => stringify(a) === stringify(b);
const keysOf = (...objects: JsonObject[]): string[] => [...new Set(objects.flatMap(Object.keys))];

/** As JSON, so that a tenant's text cannot pass for another line of the preview. */
function lines(sign: string, name: string, value: Value): string[] {
  if (value === undefined) return [];
  if (Array.isArray(value) && isLong(value)) return value.flatMap((one) => lines(sign, name, one));
  const label = name === '' ? '' : `${JSON.stringify(name).slice(1, -1)}: `;
  const parts = typeof value === 'string' && isLong(value) ? value.split(/(?<=\n)(?!\n)/) : [value];
  return parts.flatMap((part) =>
    (`${label}${JSON.stringify(part)}`.match(PIECES) ?? []).map(
      (piece, at) => `${sign} ${at === 0 ? '' : '  … '}${piece}`,
    ),
  );
}

const replaced = (name: string, current: Value, proposed: Value): string[] => [
  ...lines('-', name, current),
  ...lines('+', name, proposed),
];

function textLines(name: string, old: string, next: string): string[] {
  const most = Math.min(old.length, next.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === next[head]) head += 1;
  while (head + tail < most && old.at(-1 - tail) === next.at(-1 - tail)) tail += 1;
  const [from, cut] = [Math.max(0, head - CONTEXT), Math.max(0, tail - CONTEXT)];
  const middle = (text: string): string =>
    `${from > 0 ? '…' : ''}${text.slice(from, text.length - cut)}${cut > 0 ? '…' : ''}`;
  return replaced(name, middle(old), middle(next));
}

function listLines(name: string, old: Json[], next: Json[]): string[] {
  if (old.length === next.length)
    return next.flatMap((item, at) => differences(`${name}[${at}]`, old[at], item));
  const spelt = (items: Json[]): Value[] => items.map((item) => stringify(item));
  const pairs = commonPairs(spelt(old), spelt(next));
  const unpaired = (sign: string, items: Json[], side: 0 | 1): string[] => {
    const paired = new Set(pairs.map((pair) => pair[side]));
    return items.flatMap((item, at) => (paired.has(at) ? [] : lines(sign, `${name}[${at}]`, item)));
  };
  return [...unpaired('-', old, 0), ...unpaired('+', next, 1)];
}

/** Of long values only the parts that differ, which a person would otherwise have to hunt for. */
function differences(name: string, current: Value, proposed: Value): string[] {
  if (isSame(current, proposed)) return [];
  if (!isLong(current) && !isLong(proposed)) return replaced(name, current, proposed);
  if (typeof current === 'string' && typeof proposed === 'string')
    return textLines(name, current, proposed);
  if (Array.isArray(current) && Array.isArray(proposed)) return listLines(name, current, proposed);
  if (!isJsonObject(proposed) || !(isJsonObject(current) || current === undefined))
    return replaced(name, current, proposed);
  const now = objectOr(current);
  return keysOf(proposed, now).flatMap((key) =>
    differences(`${name}.${key}`, now[key], proposed[key]),
  );
}

/** The lines for each field. One that stays as it is gets a space for a sign. */
export function diffLines(current: Json, proposed: Json): string[][] {
  if (!isJsonObject(proposed)) return [replaced('', current ?? undefined, proposed)];
  const now = objectOr(current);
  return keysOf(proposed, now).map((name) =>
    proposed[name] === undefined || isSame(now[name], proposed[name])
      ? lines(' ', name, now[name])
      : differences(name, now[name], proposed[name]),
  );
}
