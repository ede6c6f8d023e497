import { relative } from 'node:path';
import ts from 'typescript';
import type {
  Decorator,
  Expression,
  PropertyType,
  Spot,
} from '../../../domain/ports/source-reader.js';

type Reference = Extract<Expression, { kind: 'reference' }>;

/** What the type parameters of the aliases followed so far stand for. */
type Aliases = { depth: number; bound: Map<ts.Node, ts.TypeNode | undefined> };

/** An alias may name itself. */
const MOST_ALIASES = 16;

const PLAIN_TYPES = ['string', 'number', 'boolean', 'Date'] as const;

const isPackage = (specifier: string): boolean => !/^[./#~]|^@\/|^src\//.test(specifier);

function unwrapped(node: ts.Expression): ts.Expression {
  const isWrapper =
    ts.isParenthesizedExpression(node) ||
    ts.isAsExpression(node) ||
    ts.isSatisfiesExpression(node) ||
    ts.isNonNullExpression(node);
  return isWrapper ? unwrapped(node.expression) : node;
}

function moduleOf(declaration: ts.Node): string | undefined {
  const statement = ts.findAncestor(
    declaration,
    (node) => ts.isImportDeclaration(node) || ts.isExportDeclaration(node),
  );
  const specifier = statement?.moduleSpecifier;
  return specifier && ts.isStringLiteral(specifier) ? specifier.text : undefined;
}

export const keyOf = (name: ts.PropertyName): string =>
  ts.isComputedPropertyName(name) ? name.getText() : name.text;

/** Turns syntax into the port's facts, following imports through the checker. */
export class SyntaxReader {
  constructor(
    private readonly root: string,
    private readonly checker: ts.TypeChecker,
  ) {}

  spotIn(file: ts.SourceFile, position: number): Spot {
    const { line, character } = file.getLineAndCharacterOfPosition(position);
    return {
      file: relative(this.root, file.fileName).replaceAll('\\', '/'),
      line: line + 1,
      column: character + 1,
    };
  }

  spot(node: ts.Node): Spot {
    return this.spotIn(node.getSourceFile(), node.getStart());
  }

  idOf(declaration: ts.Node): string {
    return `${declaration.getSourceFile().fileName}:${declaration.pos}`;
  }

  /** What a name stands for: its declaration, or else the last module and name that it was imported by. */
  trace(node: ts.Node): {
    name: string;
    module: string | undefined;
    declaration: ts.Declaration | undefined;
  } {
    const isDotted = ts.isPropertyAccessExpression(node);
    let name = isDotted ? node.name.text : node.getText();
    let module = isDotted ? this.trace(node.expression).module : undefined;
    let symbol = ts.isShorthandPropertyAssignment(node)
      ? this.checker.getShorthandAssignmentValueSymbol(node)
      : this.checker.getSymbolAtLocation(node);
    for (
      const seen = new Set<ts.Symbol>();
      symbol && symbol.flags & ts.SymbolFlags.Alias && !seen.has(symbol);
    ) {
      seen.add(symbol);
      const [link] = symbol.declarations ?? [];
      if (link && (ts.isImportSpecifier(link) || ts.isExportSpecifier(link)))
        name = (link.propertyName ?? link.name).text;
      module = (link && moduleOf(link)) ?? module;
      symbol = this.checker.getImmediateAliasedSymbol(symbol);
    }
    const isResolved = symbol !== undefined && !(symbol.flags & ts.SymbolFlags.Alias);
    return { name, module, declaration: isResolved ? symbol?.declarations?.[0] : undefined };
  }

  /** The values that a file both declares and exports, in whichever way. */
  exportsOf(file: ts.SourceFile): ts.Declaration[] {
    const module = this.checker.getSymbolAtLocation(file);
    const declarations = (module ? this.checker.getExportsOfModule(module) : [])
      .map((one) => (one.flags & ts.SymbolFlags.Alias ? this.checker.getAliasedSymbol(one) : one))
      .flatMap(({ valueDeclaration }) => valueDeclaration ?? []);
    return [...new Set(declarations)].filter((one) => one.getSourceFile() === file);
  }

  reference(node: ts.Node): Reference {
    const { name, module, declaration } = this.trace(node);
    const from = declaration
      ? 'application'
      : module !== undefined && isPackage(module)
        ? 'package'
        : 'nowhere';
    return {
      kind: 'reference',
      name,
      id: declaration && this.idOf(declaration),
      from,
      at: this.spot(node),
    };
  }

  /** Those of other packages, such as TypeORM's, are left out. */
  decorators(node: ts.HasDecorators): Decorator[] {
    return (ts.getDecorators(node) ?? []).flatMap((decorator) => {
      const call = ts.isCallExpression(decorator.expression) ? decorator.expression : undefined;
      const {
        name,
        module = '.',
        declaration,
      } = this.trace(call?.expression ?? decorator.expression);
      if (!declaration && isPackage(module) && !module.startsWith('@suppa/')) return [];
      return [
        {
          name,
          args: call?.arguments.map((argument) => this.expression(argument)) ?? [],
          isCalled: call !== undefined,
          at: this.spot(decorator),
        },
      ];
    });
  }

  expression(given: ts.Expression): Expression {
    const [node, at] = [unwrapped(given), this.spot(given)];
    const value = literalOf(node);
    if (value !== undefined) return { kind: 'literal', value, at };
    if (ts.isObjectLiteralExpression(node)) return this.object(node);
    if (ts.isArrayLiteralExpression(node)) {
      const items = node.elements.filter((item) => !ts.isSpreadElement(item));
      return {
        kind: 'array',
        items: items.map((item) => this.expression(item)),
        open: items.length < node.elements.length,
        at,
      };
    }
    if (ts.isArrowFunction(node) || ts.isFunctionExpression(node)) return this.function(node);
    if (ts.isCallExpression(node))
      return {
        kind: 'call',
        args: node.arguments.map((argument) => this.expression(argument)),
        at,
      };
    return ts.isIdentifier(node) || ts.isPropertyAccessExpression(node)
      ? this.named(node)
      : { kind: 'unknown', at };
  }

  propertyType(
    node: ts.TypeNode,
    isArray = false,
    aliases: Aliases = { depth: 0, bound: new Map() },
  ): PropertyType {
    if (ts.isParenthesizedTypeNode(node) || ts.isTypeOperatorNode(node))
      return this.propertyType(node.type, isArray, aliases);
    const plain = PLAIN_TYPES.find((name) => name === node.getText());
    if (plain) return { kind: 'other', id: undefined, isArray, plain };
    if (ts.isArrayTypeNode(node)) return this.propertyType(node.elementType, true, aliases);
    if (ts.isUnionTypeNode(node)) {
      const [only, ...others] = node.types.filter(
        (type) => !/^(null|undefined)$/.test(type.getText()),
      );
      if (only && others.length === 0) return this.propertyType(only, isArray, aliases);
    }
    if (ts.isTypeReferenceNode(node) && aliases.depth < MOST_ALIASES)
      return this.namedType(node, isArray, aliases);
    const isShape = ts.isTypeLiteralNode(node) || ts.isIntersectionTypeNode(node);
    return { kind: isShape ? 'shape' : 'other', id: undefined, isArray };
  }

  private namedType(node: ts.TypeReferenceNode, isArray: boolean, aliases: Aliases): PropertyType {
    const { name, module, declaration } = this.trace(node.typeName);
    const [inner] = node.typeArguments ?? [];
    if (inner && /^(Array|ReadonlyArray|Readonly|NonNullable|Relation|Promise)$/.test(name))
      return this.propertyType(inner, isArray || name.endsWith('Array'), aliases);
    if (!declaration) {
      const isGlobal = module === undefined && ts.isIdentifier(node.typeName);
      const globalKind = /^(Partial|Required|Pick|Omit)$/.test(name) ? 'shape' : 'other';
      return { kind: isGlobal ? globalKind : 'class', id: undefined, isArray };
    }
    if (ts.isClassDeclaration(declaration))
      return { kind: 'class', id: this.idOf(declaration), isArray };
    const meant = ts.isTypeAliasDeclaration(declaration)
      ? declaration.type
      : aliases.bound.get(declaration);
    return meant
      ? this.propertyType(meant, isArray, entered(aliases, declaration, node))
      : { kind: 'shape', id: undefined, isArray };
  }

  /** A constant or an enum member that holds a literal is as good as that literal. */
  private named(node: ts.Node): Expression {
    const value = constantIn(this.trace(node).declaration);
    return value === undefined
      ? this.reference(node)
      : { kind: 'literal', value, at: this.spot(node) };
  }

  /** Only the platform's packages are trusted to export entities: any other target went unread. */
  private target(node: ts.Expression): Expression {
    const target = this.expression(node);
    const isUnread =
      target.kind === 'reference' &&
      target.from === 'package' &&
      !this.trace(node).module?.startsWith('@suppa/');
    return isUnread ? { ...target, from: 'nowhere' } : target;
  }

  private object(node: ts.ObjectLiteralExpression): Expression {
    const props = node.properties.flatMap((member): [string, Expression][] => {
      if (ts.isShorthandPropertyAssignment(member)) return [[member.name.text, this.named(member)]];
      if (!ts.isPropertyAssignment(member) || ts.isComputedPropertyName(member.name)) return [];
      return [
        [keyOf(member.name), { ...this.expression(member.initializer), at: this.spot(member) }],
      ];
    });
    return {
      kind: 'object',
      props: new Map(props),
      open: props.length < node.properties.length,
      at: this.spot(node),
    };
  }

  /** `() => Target` is a thunk, and `(row) => row.owner` a selector. */
  private function(node: ts.ArrowFunction | ts.FunctionExpression): Expression {
    const at = this.spot(node);
    const result = ts.isBlock(node.body)
      ? node.body.statements.find(ts.isReturnStatement)?.expression
      : node.body;
    if (!result) return { kind: 'unknown', at };
    const body = unwrapped(result);
    const isSelector =
      ts.isPropertyAccessExpression(body) &&
      body.expression.getText() === node.parameters[0]?.name.getText();
    return isSelector
      ? { kind: 'selector', property: body.name.text, at }
      : { kind: 'thunk', body: this.target(body), at };
  }
}

function entered({ depth, bound }: Aliases, alias: ts.Node, use: ts.TypeReferenceNode): Aliases {
  const parameters = ts.isTypeAliasDeclaration(alias) ? (alias.typeParameters ?? []) : [];
  const inner = new Map(bound);
  parameters.forEach((one, at) => inner.set(one, use.typeArguments?.[at] ?? one.default));
  return { depth: depth + 1, bound: inner };
}

function constantIn(declaration: ts.Declaration | undefined): ReturnType<typeof literalOf> {
  const isConstant =
    declaration &&
    (ts.isEnumMember(declaration) ||
      (ts.isVariableDeclaration(declaration) &&
        (ts.getCombinedNodeFlags(declaration) & ts.NodeFlags.Const) !== 0));
  return isConstant && declaration.initializer
    ? literalOf(unwrapped(declaration.initializer))
    : undefined;
}

function literalOf(node: ts.Expression): string | number | boolean | null | undefined {
  if (ts.isStringLiteralLike(node)) return node.text;
  if (ts.isNumericLiteral(node)) return Number(node.text);
  if (ts.isPrefixUnaryExpression(node) && ts.isNumericLiteral(node.operand))
    return Number(node.getText());
  if (node.kind === ts.SyntaxKind.NullKeyword) return null;
  return node.kind === ts.SyntaxKind.TrueKeyword
    ? true
    : node.kind === ts.SyntaxKind.FalseKeyword
      ? false
      : undefined;
}
