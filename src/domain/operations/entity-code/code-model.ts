import { textAt, type Json } from '../../base/json.js';
import type {
  Application,
  Decorator,
  Expression,
  Property,
  SourceClass,
  SourceSeed,
} from '../../ports/source-reader.js';
import {
  declarationOf,
  isIndirect,
  literalIn,
  optionsIn,
  partsOf,
  propsOf,
  stringsOf,
} from './expressions.js';
import { ENUM_DECORATORS, FIELD_DECORATORS, INHERITED_FIELDS } from './sdk-table.js';

export interface CodeField extends Property {
  decorator: Decorator;
  options: Map<string, Expression>;
  owner: CodeEntity;
}

export interface CodeEntity {
  source: SourceClass;
  /** Its name on the tenant. */
  name: string;
  decorator: Decorator;
  options: Map<string, Expression>;
  /** The file's name chooses it. */
  role: 'own' | 'stub' | 'extension';
  /** Inherited ones too. */
  fields: CodeField[];
}

export interface CodeSeed extends SourceSeed {
  entity: CodeEntity | undefined;
  records: Expression | undefined;
  /** Missing when they cannot be seen. */
  keyFields: string[] | undefined;
  /** Its key fields are not its entity's. */
  hasOwnKeyFields: boolean;
}

/** The arguments that may hold options. A relation's or an enum's first one is its target. */
export const optionArguments = ({ decorator }: CodeEntity | CodeField): Expression[] =>
  decorator.args.slice(['Entity', 'Column'].includes(decorator.name) ? 0 : 1);

/** Whether an option's value, or even its presence, cannot be seen. No rule may then accuse it. */
export function isHidden(holder: CodeEntity | CodeField, option: string): boolean {
  const value = holder.options.get(option);
  return (value ? partsOf(value) : optionArguments(holder)).some(isIndirect);
}

export const enumOf = ({ decorator, options }: CodeField): string | undefined =>
  declarationOf(options.get('enum') ?? decorator.args[0]);

export const columnTypeOf = ({ decorator, options }: CodeField): string | undefined =>
  textAt(literalIn(options.get('type') ?? decorator.args[0]));

/** An application's classes and constants as entities, fields and seeds. */
export class CodeModel {
  readonly entities: CodeEntity[];
  readonly fields: CodeField[];
  readonly seeds: CodeSeed[];
  /** Everything in the registrations, in the order written. */
  readonly registered: Expression[];
  readonly classes: Map<string | undefined, SourceClass>;
  private readonly byId: Map<string | undefined, CodeEntity>;

  constructor(readonly application: Application) {
    this.classes = new Map(application.classes.map((source) => [source.id, source]));
    this.entities = application.classes.flatMap((source) => this.entityOf(source));
    this.byId = new Map(this.entities.map((entity) => [entity.source.id, entity]));
    this.fields = this.entities.flatMap(({ fields }) => fields);
    this.registered = application.registrations.flatMap(({ args }) => args.flatMap(partsOf));
    // A list that a seed file exports is a seed's records, not a seed.
    this.seeds = application.seeds
      .filter(({ value }) => !['array', 'literal'].includes(value.kind))
      .map((seed) => this.seedOf(seed));
  }

  entityAt(expression: Expression | undefined): CodeEntity | undefined {
    return this.byId.get(declarationOf(expression));
  }

  decoratedAs(...names: string[]): CodeField[] {
    return this.fields.filter(({ decorator }) => names.includes(decorator.name));
  }

  targetOf({ decorator }: CodeField): CodeEntity | undefined {
    return this.entityAt(decorator.args[0]);
  }

  /** Missing unless every value of the field's enum can be seen. */
  enumValuesOf(field: CodeField): Json[] | undefined {
    if (!ENUM_DECORATORS.includes(field.decorator.name)) return undefined;
    const members = this.application.enums.find(({ id }) => id === enumOf(field))?.members;
    const values = members?.map(({ value }) => literalIn(value));
    return values?.every((value) => value !== undefined) ? values : undefined;
  }

  /** Whether the entity surely has no such field. Another's table, or a base that we cannot read, may have any. */
  lacksField(entity: CodeEntity, name: string): boolean {
    const isReadWhole = this.lineageOf(entity.source).every(
      ({ base, baseId }) => base === undefined || base === 'BaseEntity' || this.classes.has(baseId),
    );
    const names = entity.fields.flatMap((field) => [
      field.name,
      literalIn(field.options.get('name')),
    ]);
    return entity.role === 'own' && isReadWhole && ![...INHERITED_FIELDS, ...names].includes(name);
  }

  withRole(role: CodeEntity['role']): CodeEntity[] {
    return this.entities.filter((entity) => entity.role === role);
  }

  private lineageOf(source: SourceClass): SourceClass[] {
    const lineage = new Set([source]);
    for (const { baseId } of lineage) lineage.add(this.classes.get(baseId) ?? source);
    return [...lineage];
  }

  private entityOf(source: SourceClass): CodeEntity[] {
    const decorator = source.decorators.find(({ name }) => name === 'Entity');
    if (!decorator) return [];
    const options = optionsIn(decorator);
    const name = textAt(literalIn(options.get('name') ?? decorator.args[0])) ?? source.name;
    const role = source.at.file.endsWith('.stub.entity.ts')
      ? 'stub'
      : source.at.file.endsWith('.extension.entity.ts')
        ? 'extension'
        : 'own';
    const entity: CodeEntity = { source, name, decorator, options, role, fields: [] };
    for (const property of this.lineageOf(source).flatMap(({ properties }) => properties)) {
      const own = property.decorators.find((one) => FIELD_DECORATORS.includes(one.name));
      if (own)
        entity.fields.push({ ...property, decorator: own, options: optionsIn(own), owner: entity });
    }
    return [entity];
  }

  /** Either `{entity, records}`, bare or in a call, or a call with the entity and the records. */
  private seedOf(seed: SourceSeed): CodeSeed {
    const args = seed.value.kind === 'call' ? seed.value.args : [seed.value];
    const props = propsOf(args.find(({ kind }) => kind === 'object'));
    const entity = this.entityAt(props.get('entity') ?? args[0]);
    const own = props.get('importKeyFields');
    const areHidden = own
      ? partsOf(own).some(isIndirect)
      : entity && isHidden(entity, 'importKeyFields');
    const keyFields = areHidden
      ? undefined
      : stringsOf(own ?? entity?.options.get('importKeyFields'));
    return {
      ...seed,
      entity,
      records: props.get('records') ?? args[1],
      keyFields,
      hasOwnKeyFields: own !== undefined,
    };
  }
}
