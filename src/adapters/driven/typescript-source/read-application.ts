import { join } from 'node:path';
import ts from 'typescript';
import { invalidArgument } from '../../../domain/errors.js';
import type { Application, SourceClass, SourceSeed } from '../../../domain/ports/source-reader.js';
import { sdkNames } from './sdk-names.js';
import { keyOf, SyntaxReader } from './syntax-reader.js';

const MOST_FILES = 20_000;
const DECORATOR_FLAGS = ['experimentalDecorators', 'emitDecoratorMetadata'];
const SKIPPED = ['**/node_modules', '**/dist', '**/*.d.ts', '**/*.spec.ts', '**/*.test.ts'];

function configOf(root: string): ts.CompilerOptions | undefined {
  const host = {
    ...ts.sys,
    readDirectory: () => [],
    onUnRecoverableConfigFileDiagnostic: () => undefined,
  };
  return ts.getParsedCommandLineOfConfigFile(join(root, 'tsconfig.json'), {}, host)?.options;
}

/** Packages stay unread: loading their typings would cost seconds, and no rule needs them. */
function programOf(files: string[], options: ts.CompilerOptions): ts.Program {
  const host = ts.createCompilerHost(options, true);
  const cache = ts.createModuleResolutionCache(host.getCurrentDirectory(), (name) => name, options);
  host.resolveModuleNameLiterals = (literals, file) =>
    literals.map(({ text }) => {
      const { resolvedModule } = ts.resolveModuleName(text, file, options, host, cache);
      return {
        resolvedModule: resolvedModule?.isExternalLibraryImport ? undefined : resolvedModule,
      };
    });
  return ts.createProgram(files, options, host);
}

function classOf(node: ts.ClassDeclaration, reader: SyntaxReader): SourceClass {
  const heritage = node.heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)
    ?.types[0];
  const base = heritage && reader.reference(heritage.expression);
  return {
    id: reader.idOf(node),
    name: node.name?.text ?? 'default',
    base: base?.name,
    baseId: base?.id,
    decorators: reader.decorators(node),
    at: reader.spot(node.name ?? node),
    properties: node.members.filter(ts.isPropertyDeclaration).map((member) => ({
      name: keyOf(member.name),
      type: member.type && reader.propertyType(member.type),
      decorators: reader.decorators(member),
      at: reader.spot(member.name),
    })),
  };
}

function seedsOf(file: ts.SourceFile, reader: SyntaxReader): SourceSeed[] {
  return file.statements.flatMap((statement): SourceSeed[] => {
    const seed = (node: ts.Node, name: string, value: ts.Expression | undefined): SourceSeed => {
      const at = reader.spot(node);
      return {
        id: reader.idOf(node),
        name,
        at,
        value: value ? reader.expression(value) : { kind: 'unknown', at },
      };
    };
    if (ts.isExportAssignment(statement) && !ts.isIdentifier(statement.expression))
      return [seed(statement, 'default', statement.expression)];
    const isExported =
      ts.canHaveModifiers(statement) &&
      ts.getModifiers(statement)?.some(({ kind }) => kind === ts.SyntaxKind.ExportKeyword);
    if (isExported && ts.isClassDeclaration(statement))
      return [seed(statement, statement.name?.text ?? 'default', undefined)];
    if (!isExported || !ts.isVariableStatement(statement)) return [];
    return statement.declarationList.declarations.map((declaration) =>
      seed(declaration, declaration.name.getText(), declaration.initializer),
    );
  });
}

function collect(node: ts.Node, reader: SyntaxReader, into: Application): void {
  if (ts.isClassDeclaration(node)) into.classes.push(classOf(node, reader));
  if (ts.isEnumDeclaration(node)) {
    into.enums.push({
      id: reader.idOf(node),
      members: node.members.map((member) => ({
        name: keyOf(member.name),
        at: reader.spot(member),
      })),
    });
  }
  if (
    ts.isCallExpression(node) &&
    ts.isPropertyAccessExpression(node.expression) &&
    /^for(Feature|Root)$/.test(node.expression.name.text)
  ) {
    const isOurs = reader.trace(node.expression.expression).name === 'EntityModule';
    if (isOurs)
      into.registrations.push({
        args: node.arguments.map((argument) => reader.expression(argument)),
        at: reader.spot(node),
      });
  }
  node.forEachChild((child) => collect(child, reader, into));
}

export function readApplication(root: string): Application {
  const files = ts.sys.readDirectory(root, ['.ts'], SKIPPED, ['**/*']);
  if (files.length > MOST_FILES)
    throw invalidArgument(
      `${root} has over ${MOST_FILES} TypeScript files.`,
      "Give one application's folder.",
    );
  const config = configOf(root);
  // The most forgiving resolution, so that an import is followed whichever way it is written.
  const options = {
    ...config,
    noLib: true,
    types: [],
    module: ts.ModuleKind.Preserve,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
  };
  const program = programOf(files, options);
  const reader = new SyntaxReader(root, program.getTypeChecker());
  const application: Application = {
    classes: [],
    enums: [],
    seeds: [],
    registrations: [],
    syntaxErrors: [],
    missingFlags: config && DECORATOR_FLAGS.filter((flag) => config[flag] !== true),
    sdk: sdkNames(root, options),
  };
  for (const file of files.flatMap((path) => program.getSourceFile(path) ?? [])) {
    collect(file, reader, application);
    if (file.fileName.endsWith('.seed.ts')) application.seeds.push(...seedsOf(file, reader));
    const [broken] = /\.(entity|seed|module)\.ts$/.test(file.fileName)
      ? program.getSyntacticDiagnostics(file)
      : [];
    if (broken)
      application.syntaxErrors.push({
        message: ts.flattenDiagnosticMessageText(broken.messageText, ' '),
        at: reader.spotIn(file, broken.start),
      });
  }
  return application;
}
