import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import ts from 'typescript';
import { ERROR_CODES } from '../src/domain/base/errors.js';
import { CATALOG } from '../src/domain/catalog.js';
import { argumentSpecs } from '../src/domain/core/operation/argument-specs.js';
import { COMMANDS } from '../src/main/cli/cli-commands.js';
import { VARIABLES } from '../src/settings/settings.js';

// The snapshots show a reviewer what a change adds. What was released may never go: that file is not rewritten.
const released = JSON.parse(readFileSync('test/stored/surface-2.0.0.json', 'utf8'));

const partsOf = (table, separator) =>
  Object.entries(table).flatMap(([owner, text]) => [
    owner,
    ...text
      .split(separator)
      .filter(Boolean)
      .map((part) => `${owner} ${part}`),
  ]);

/** An argument that was required may have become optional, and a choice may have gained options at its end. */
const lostFrom = (old, now) =>
  old.filter(
    (part) =>
      !now.some(
        (one) =>
          [part, part.replace('*', '')].includes(one) ||
          (part.includes('|') && one.startsWith(`${part}|`)),
      ),
  );

test('the tools and their arguments', () => {
  const argumentOf = ({ name, required, form, type, options, default: usual }) =>
    `${name}${required ? '*' : ''}: ${options?.join('|') ?? (form === 'json' ? form : type)}${form === 'list' ? '[]' : ''}${usual === undefined ? '' : ` = ${usual}`}`;
  const tools = CATALOG.map((one) => [
    `${one.name} (${one.toolset}, ${one.effect})`,
    argumentSpecs(one).map(argumentOf).join(', '),
  ]);
  expect(Object.fromEntries(tools)).toMatchSnapshot();
  const [old, now] = [released.tools, Object.fromEntries(tools)].map((table) =>
    partsOf(table, ', '),
  );
  expect(lostFrom(old, now)).toEqual([]);
  const isNewDemand = (part) =>
    part.includes('*') && !old.includes(part) && old.includes(part.replace(/\) .*/, ')'));
  expect(now.filter(isNewDemand)).toEqual([]);
});

test('the commands and their flags', () => {
  const flagsOfCommand = ({ flags = {} }) => Object.keys(flags).sort().join(' ');
  const commands = Object.fromEntries(
    Object.entries(COMMANDS).map(([id, command]) => [id, flagsOfCommand(command)]),
  );
  expect(commands).toMatchSnapshot();
  expect(lostFrom(partsOf(released.commands, ' '), partsOf(commands, ' '))).toEqual([]);
});

test("the library's exports, types included", () => {
  const { statements } = ts.createSourceFile(
    'index.ts',
    readFileSync('src/index.ts', 'utf8'),
    ts.ScriptTarget.Latest,
  );
  const names = statements
    .flatMap(({ exportClause }) => exportClause.elements ?? exportClause)
    .map(({ name }) => name.text)
    .sort();
  expect(names).toMatchSnapshot();
  expect(lostFrom(released.exports, names)).toEqual([]);
});

test('the bins, settings and error codes', () => {
  const { bin: bins } = JSON.parse(readFileSync('package.json', 'utf8'));
  const names = [bins, VARIABLES.shape, ERROR_CODES].flatMap(Object.keys);
  expect(names).toMatchSnapshot();
  expect(lostFrom(released.names, names)).toEqual([]);
});
