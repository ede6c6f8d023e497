import { join } from 'node:path';
import ts from 'typescript';
import type { SdkNames } from '../../../domain/ports/source-reader.js';

/** The names that the installed SDK's `Entity` and `Column` take. */
export function sdkNames(folder: string, options: ts.CompilerOptions): SdkNames | undefined {
  const path = ts.resolveModuleName('@suppa/sdk', join(folder, 'index.ts'), options, ts.sys)
    .resolvedModule?.resolvedFileName;
  if (path === undefined) return undefined;
  const program = ts.createProgram([path], { ...options, noLib: false, lib: ['lib.es5.d.ts'] });
  const [checker, file] = [program.getTypeChecker(), program.getSourceFile(path)];
  const module = file && checker.getSymbolAtLocation(file);
  if (!module) return undefined;

  const members = (type: ts.Type): ts.Type[] => (type.isUnion() ? type.types : [type]);
  function optionsOf(decorator: string): ts.Symbol[] {
    const exported = module && checker.tryGetMemberInModuleExports(decorator, module);
    const parameters = exported
      ? checker
          .getTypeOfSymbol(exported)
          .getCallSignatures()
          .flatMap((signature) => signature.parameters)
      : [];
    return parameters
      .flatMap((parameter) => members(checker.getTypeOfSymbol(parameter)))
      .filter((type) => type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection))
      .flatMap((type) => type.getProperties());
  }
  const unlessEmpty = (names: string[]): string[] | undefined =>
    names.length > 0 ? names : undefined;
  const column = optionsOf('Column');
  const types = column
    .filter(({ name }) => name === 'type')
    .flatMap((option) => members(checker.getTypeOfSymbol(option)));
  return {
    entityOptions: unlessEmpty(optionsOf('Entity').map(({ name }) => name)),
    columnOptions: unlessEmpty(column.map(({ name }) => name)),
    fieldTypes: unlessEmpty(types.flatMap((type) => (type.isStringLiteral() ? [type.value] : []))),
  };
}
