import { dirname, join, relative } from 'node:path';
import ts from 'typescript';

const DECORATOR_FLAGS = ['experimentalDecorators', 'emitDecoratorMetadata'];
/** The compiler's codes for a base configuration that is absent or unreadable. */
const LOST_BASE = [5083, 6053];

/** The most forgiving resolution, so that an import is followed whichever way it is written. */
const FOR_READING: ts.CompilerOptions = {
  noLib: true,
  types: [],
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
};

export interface Tsconfig {
  options: ts.CompilerOptions;
  cache: ts.ModuleResolutionCache;
  /** Missing when that cannot be told. */
  missingFlags: string[] | undefined;
}

function parsed(path: string): ts.ParsedCommandLine | undefined {
  const host = {
    ...ts.sys,
    readDirectory: () => [],
    onUnRecoverableConfigFileDiagnostic: () => undefined,
  };
  return ts.getParsedCommandLineOfConfigFile(path, {}, host);
}

/** A tsconfig.json may only list the configurations that do the compiling. */
function inForce(path: string): ts.ParsedCommandLine | undefined {
  const own = parsed(path);
  const listed = (own?.projectReferences ?? [])
    .map((reference) => ts.resolveProjectReferencePath(reference))
    .filter((other) => relative(dirname(other), dirname(path)) === '');
  return [own, ...listed.map(parsed)].find((one) => one?.options.experimentalDecorators) ?? own;
}

function flagsOff({ options, errors }: ts.ParsedCommandLine): string[] | undefined {
  const off = DECORATOR_FLAGS.filter((flag) => options[flag] !== true);
  return off.length > 0 && errors.some(({ code }) => LOST_BASE.includes(code)) ? undefined : off;
}

/** The nearest tsconfig.json of each folder, as the hooks run the gate from the top of a monorepo. */
export class Tsconfigs {
  private readonly known = new Map<string, Tsconfig>();

  constructor(private readonly root: string) {}

  of(folder: string): Tsconfig {
    const config = this.known.get(folder) ?? this.find(folder);
    this.known.set(folder, config);
    return config;
  }

  /** Over all of these files. */
  missingFlags(files: string[]): string[] | undefined {
    const lists = files.map((file) => this.of(dirname(file)).missingFlags);
    const off = [...new Set(lists.flatMap((list) => list ?? []))];
    return off.length === 0 && lists.includes(undefined) ? undefined : off;
  }

  private find(folder: string): Tsconfig {
    const path = join(folder, 'tsconfig.json');
    const isTop = relative(this.root, folder) === '' || dirname(folder) === folder;
    if (!isTop && !ts.sys.fileExists(path)) return this.of(dirname(folder));
    const config = inForce(path);
    const options = { ...config?.options, ...FOR_READING };
    const place = isTop ? '' : ` (in ${relative(this.root, path).replaceAll('\\', '/')})`;
    return {
      options,
      cache: ts.createModuleResolutionCache(folder, (name) => name, options),
      missingFlags: config && flagsOff(config)?.map((flag) => flag + place),
    };
  }
}
