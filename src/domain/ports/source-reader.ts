/** The file is relative to the application's root. Lines and columns count from 1. */
export type Spot = { file: string; line: number; column: number };

/** An expression, as far as it can be read without running it. `open` means that a spread hides some of it. */
export type Expression = { at: Spot } & (
  | { kind: 'literal'; value: string | number | boolean | null }
  | { kind: 'object'; props: Map<string, Expression>; open: boolean }
  | { kind: 'array'; items: Expression[]; open: boolean }
  | { kind: 'thunk'; body: Expression }
  | { kind: 'selector'; property: string }
  | { kind: 'call'; args: Expression[] }
  /** `id` names the declaration, if the application holds it. */
  | {
      kind: 'reference';
      name: string;
      id: string | undefined;
      from: 'application' | 'package' | 'nowhere';
    }
  | { kind: 'unknown' }
);

/** Under the name that the SDK gives it, however it was imported. */
export type Decorator = { name: string; args: Expression[]; isCalled: boolean; at: Spot };

export type PropertyType = {
  kind: 'class' | 'shape' | 'other';
  id: string | undefined;
  isArray: boolean;
  /** The type of a plain value, where it is one. */
  plain?: 'string' | 'number' | 'boolean' | 'Date' | undefined;
};

export type Property = {
  name: string;
  type: PropertyType | undefined;
  decorators: Decorator[];
  at: Spot;
};

export type SourceClass = {
  id: string;
  name: string;
  base: string | undefined;
  baseId: string | undefined;
  decorators: Decorator[];
  properties: Property[];
  at: Spot;
};

export type SourceEnum = {
  id: string;
  members: { name: string; value?: Expression | undefined; at: Spot }[];
};

/** Something that a `*.seed.ts` file exports. */
export type SourceSeed = { id: string; name: string; value: Expression; at: Spot };

export type SdkNames = Record<
  'entityOptions' | 'columnOptions' | 'fieldTypes',
  string[] | undefined
>;

export interface Application {
  classes: SourceClass[];
  enums: SourceEnum[];
  seeds: SourceSeed[];
  /** Each call of `EntityModule.forFeature` or `forRoot`. */
  registrations: { args: Expression[]; at: Spot }[];
  syntaxErrors: { message: string; at: Spot }[];
  /** The decorator flags that are not on. Missing when no tsconfig.json could be read. */
  missingFlags: string[] | undefined;
  /** What the installed typings of the SDK allow, where they tell. */
  sdk: SdkNames | undefined;
}

/** Reads an application's syntax trees. It never runs its code. */
export interface SourceReader {
  read(root: string): Promise<Application>;
}
