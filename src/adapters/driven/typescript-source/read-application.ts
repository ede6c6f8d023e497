import { dirname, join } from 'node:path';
import ts from 'typescript';
import { invalidArgument } from '../../../domain/base/errors.js';
import type {
  Application,
  Expression,
  SourceClass,
  SourceSeed,
} from '../../../domain/ports/source-reader.js';
import { sdkNames } from './sdk-names.js';
import { keyOf, SyntaxReader } from './syntax-reader.js';
import { Tsconfigs } from './tsconfigs.js';

const MOST_FILES = 20_000;
const SKIPPED = [
  '**/node_modules',
  '**/dist',
  '**/*.d.ts',
  '**/*.spec.ts',
  '**/*.e2e-spec.ts',
  '**/*.test.ts',
];

/** Packages stay unread: loading their typings would cost seconds, and no rule needs them. */
function programOf(files: string[], configs: Tsconfigs, root: string): ts.Program {
  const { options } = configs.of(root);
  const host = ts.createCompilerHost(options, true);
  host.resolveModuleNameLiterals = (literals, file) =>
    literals.map(({ text }) => {
      const near = configs.of(dirname(file));
      const { resolvedModule } = ts.resolveModuleName(text, file, near.options, host, near.cache);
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
  const seed = (node: ts.Node, name: string, value?: ts.Expression): SourceSeed => {
    const at = reader.spot(node);
    return {
      id: reader.idOf(node),
      name,
      at,
      value: value ? reader.expression(value) : { kind: 'unknown', at },
    };
  };
  return reader.exportsOf(file).flatMap((node) => {
    if (ts.isExportAssignment(node)) return seed(node, 'default', node.expression);
    if (ts.isClassDeclaration(node)) return seed(node, node.name?.text ?? 'default');
    return ts.isVariableDeclaration(node) ? seed(node, node.name.getText(), node.initializer) : [];
  });
}

/** `forRoot` also takes settings, whose URLs would pass for autoload paths and switch checks off. */
function withoutSettings(argument: Expression): Expression {
  if (argument.kind !== 'object') return argument;
  const props = [...argument.props].filter(([key]) => /entit|seed|autoload/i.test(key));
  return { ...argument, props: new Map(props) };
}

function collect(node: ts.Node, reader: SyntaxReader, into: Application): void {
  if (ts.isClassDeclaration(node)) into.classes.push(classOf(node, reader));
  if (ts.isEnumDeclaration(node)) {
    into.enums.push({
      id: reader.idOf(node),
      members: node.members.map((member) => ({
        name: keyOf(member.name),
        value: member.initializer && reader.expression(member.initializer),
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
    const isRoot = node.expression.name.text === 'forRoot';
    if (isOurs) {
      const args = node.arguments.map((argument) => reader.expression(argument));
      into.registrations.push({
        args: isRoot ? args.map(withoutSettings) : args,
        at: reader.spot(node),
      });
    }
  }
  node.forEachChild((child) => collect(child, reader, into));
}

/** The flags and the SDK that count are those where the entities lie. */
function surroundingsOf(
  classes: SourceClass[],
  configs: Tsconfigs,
  root: string,
): Pick<Application, 'missingFlags' | 'sdk'> {
  const files = classes
    .filter(({ decorators }) => decorators.some(({ name }) => name === 'Entity'))
    .map(({ at }) => join(root, at.file));
  const folder = files[0] === undefined ? root : dirname(files[0]);
  return {
    missingFlags: configs.missingFlags(files),
    sdk: sdkNames(folder, configs.of(folder).options),
  };
}

export function readApplication(root: string): Application {
  const files = ts.sys.readDirectory(root, ['.ts'], SKIPPED, ['**/*']);
  if (files.length > MOST_FILES)
    throw invalidArgument(
      `${root} has over ${MOST_FILES} TypeScript files.`,
      "Give one application's folder.",
    );
  const configs = new Tsconfigs(root);
  const program = programOf(files, configs, root);
  const reader = new SyntaxReader(root, program.getTypeChecker());
  const application: Application = {
    classes: [],
    enums: [],
    seeds: [],
    registrations: [],
    syntaxErrors: [],
    missingFlags: undefined,
    sdk: undefined,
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
  return { ...application, ...surroundingsOf(application.classes, configs, root) };
}
