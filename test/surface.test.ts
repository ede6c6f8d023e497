import { expect, test } from '@jest/globals';
import { readFileSync } from 'node:fs';
import { VARIABLES } from '../src/container/settings.js';
import { CATALOG } from '../src/domain/catalog.js';
import { ERROR_CODES } from '../src/domain/errors.js';
import { argumentSpecs } from '../src/domain/operation/argument-specs.js';

// A line that changes or goes in these snapshots is a break for somebody's program.
import ts from 'typescript';
import { COMMANDS } from '../src/container/cli-commands.js';

test('the tools and their arguments', () => {
  const argumentOf = ({ name, required, form, type, options, default: usual }) =>
    `${name}${required ? '*' : ''}: ${options?.join('|') ?? (form === 'json' ? form : type)}${form === 'list' ? '[]' : ''}${usual === undefined ? '' : ` = ${usual}`}`;
  const tools = CATALOG.map((one) => [
    `${one.name} (${one.toolset}, ${one.effect})`,
    argumentSpecs(one).map(argumentOf).join(', '),
  ]);
  expect(Object.fromEntries(tools)).toMatchSnapshot();
});

test('the commands and their flags', () => {
  const flagsOfCommand = ({ flags = {} }) => Object.keys(flags).sort().join(' ');
  expect(
    Object.fromEntries(
      Object.entries(COMMANDS).map(([id, command]) => [id, flagsOfCommand(command)]),
    ),
  ).toMatchSnapshot();
});

test("the library's exports, types included", () => {
  const { statements } = ts.createSourceFile(
    'index.ts',
    readFileSync('src/index.ts', 'utf8'),
    ts.ScriptTarget.Latest,
  );
  expect(
    statements
      .flatMap(({ exportClause }) => exportClause.elements ?? exportClause)
      .map(({ name }) => name.text)
      .sort(),
  ).toMatchSnapshot();
});

test('the bins, settings and error codes', () => {
  const { bin: bins } = JSON.parse(readFileSync('package.json', 'utf8'));
  expect([bins, VARIABLES.shape, ERROR_CODES].flatMap(Object.keys)).toMatchSnapshot();
});
