import { SuppaError } from '../../../domain/base/errors.js';
import { textAt, type JsonObject } from '../../../domain/base/json.js';
import { forAgent } from '../../../domain/base/notices.js';
import { nearestHint } from '../../../domain/base/text/nearest.js';
import { quote } from '../../../domain/base/text/quote.js';
import { rank } from '../../../domain/base/text/ranking.js';
import type { Answer } from '../../../domain/core/call/answer.js';
import type { ArgumentSpec } from '../../../domain/core/call/argument-specs.js';
import { jsonValue } from '../../../domain/core/call/argument-types.js';
import { readArguments } from '../../../domain/core/call/read-arguments.js';
import { textsOf } from '../../../domain/core/read/titles.js';
import { textArgument } from './compact-call.js';
import { READ } from './compact-tools.js';
import { GLOSSARY, PHRASES } from './glossary.js';
import { operationOf, type ListedTool } from './listed-tool.js';

const MOST_FOUND = 2;
const MOST_NEAR = 8;
const MOST_NAMED = 20;
const FILLER =
  /(?<![\p{L}\p{N}])(a|an|the|to|of|in|on|for|with|by|from|and|is|are|i|we|it|this|what|did|as|у|в|на|до|з|із|по|для|і|та|я|цю|цей)(?![\p{L}\p{N}])/giu;

const meaningOf = (query: string): string =>
  PHRASES.reduce((text, [phrase, word]) => text.replace(phrase, word), query).replace(FILLER, ' ');

function wordsFor({ tool, keywords = '' }: ListedTool): string {
  const name = operationOf(tool.name);
  const words = name
    .split('_')
    .map((word) => [
      word,
      GLOSSARY.get(word) ?? GLOSSARY.get(word.replace(/ies$/, 'y').replace(/s$/, '')),
    ]);
  return [...words.flat(), keywords].join(' ');
}

function named(tools: ListedTool[], name: string): ListedTool | string {
  const found = tools.find(({ tool }) => operationOf(tool.name) === operationOf(name));
  if (found) return found;
  const hint = nearestHint(
    operationOf(name),
    tools.map(({ tool }) => operationOf(tool.name)),
  );
  return `There is no tool ${quote(name)} here.${hint}`;
}

function namesByToolset(tools: ListedTool[]): JsonObject {
  const names: Record<string, string[]> = {};
  for (const { toolset, tool } of tools) (names[toolset] ??= []).push(operationOf(tool.name));
  return names;
}

/** `writer` is the tool that runs what does more than read. */
export function findTools(
  tools: ListedTool[],
  given: Record<string, unknown>,
  writer: string,
): Answer {
  const specs = [
    textArgument('query'),
    { ...textArgument('names'), form: 'list' } satisfies ArgumentSpec,
  ];
  const args = readArguments(given, specs);
  const [query, names] = [
    textAt(args, 'query')?.slice(0, 500),
    [args.names ?? []].flat().flatMap(textsOf).slice(0, MOST_NAMED),
  ];
  if (query === undefined && names.length === 0)
    return { value: namesByToolset(tools), notices: [], notes: [], complete: true };
  const asked = names.map((name) => named(tools, name));
  const unknown = asked.filter((one) => typeof one === 'string');
  if (query === undefined && unknown.length === asked.length)
    throw new SuppaError('unknown_operation', unknown.join(' '), 'Give query instead.');
  const items = tools.map((listed) => ({
    listed,
    title: wordsFor(listed),
    text: listed.tool.description ?? '',
  }));
  const ranked = rank(meaningOf(query ?? ''), items).map(({ listed }) => listed);
  const found = [
    ...new Set([...asked.filter((one) => typeof one !== 'string'), ...ranked.slice(0, MOST_FOUND)]),
  ];
  const next = ranked
    .slice(MOST_FOUND, MOST_FOUND + MOST_NEAR)
    .map(({ tool }) => operationOf(tool.name));
  const notes =
    found.length === 0
      ? ['No tool has these words. Call with no argument for every name.']
      : next.length > 0
        ? [`Also near: ${next.join(', ')}.`]
        : [];
  return {
    value: found.map(({ tool }) => ({
      name: operationOf(tool.name),
      run_with: tool.annotations?.readOnlyHint ? READ.name : writer,
      description: tool.description,
      inputSchema: jsonValue.parse(tool.inputSchema),
    })),
    notices: [...unknown, ...notes].map((text) => forAgent('hint', text)),
    notes: [...unknown, ...notes],
    complete: true,
  };
}
