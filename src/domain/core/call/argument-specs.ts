import * as z from 'zod';
import type { Gate, Operation } from './define-operation.js';
import { SERVERS, type Server } from './traits.js';

export type Scalar = 'string' | 'integer' | 'number' | 'boolean';

/** One argument, as tool listings, flags, reference docs and the lenient read all see it. */
export interface ArgumentSpec {
  name: string;
  /** Other names that it is accepted by. */
  aliases: string[];
  /** `json` and `list` are published as text, which every host and shell can carry. */
  form: 'scalar' | 'list' | 'json';
  /** A list whose items may hold commas, so text is one item, and a flag is given again. */
  repeatable: boolean;
  /** Text that may be JSON, which a host may then send as the value itself. */
  takesJson?: boolean | undefined;
  /** Text that may run to many lines and pages, unlike a name or a path. */
  isLongText?: boolean | undefined;
  /** Of the value, or of each item of a list. */
  type: Scalar;
  required: boolean;
  description: string | undefined;
  options: string[] | undefined;
  default: string | number | boolean | undefined;
}

/** What an argument's `meta` may say of where it is listed. It is accepted everywhere. */
const listing = z.object({
  listedOn: z.enum(SERVERS).optional(),
  /** Its schema is optional, since the other kind of server has something in its place. */
  requiredWhereListed: z.boolean().optional(),
  sharedDescription: z.string().optional(),
});

type DeclaredSpec = ArgumentSpec & z.output<typeof listing>;

const CONSENT = {
  confirm: z.boolean().optional().describe('true applies; otherwise only a preview'),
  preview_id: z.string().optional().describe('With confirm: the preview to apply'),
};

const GATE_ARGUMENTS = {
  confirm: CONSENT,
  dry_run: { dry_run: z.boolean().default(true).describe('false applies'), ...CONSENT },
} satisfies Record<Gate, z.ZodRawShape>;

const TENANT_ARGUMENT = { tenant: z.string().optional().describe('For this call only') };

/** The arguments that the pipeline takes for itself. A write never names its own tenant. */
export function pipelineArguments({ gate, effect, input }: Operation): z.ZodRawShape {
  if (gate) return GATE_ARGUMENTS[gate];
  return effect === 'read' && !('tenant' in input) ? TENANT_ARGUMENT : {};
}

const scalar = z.enum(['string', 'integer', 'number', 'boolean']);

const property = listing.extend({
  type: z.string().optional().catch(undefined),
  items: z.object({ type: scalar }).optional().catch(undefined),
  description: z.string().optional(),
  repeatable: z.boolean().default(false),
  takesJson: z.boolean().optional(),
  maxLength: z.number().default(Infinity),
  pattern: z.string().default(''),
  enum: z.array(z.string()).optional().catch(undefined),
  default: z.union([z.string(), z.number(), z.boolean()]).optional().catch(undefined),
});

const LONGEST_PATH = 4096;

/** The one pattern that leaves text free is that of `someText`. */
const isFreeText = ({ type, maxLength, pattern, ...rest }: z.output<typeof property>): boolean =>
  type === 'string' && !rest.enum && maxLength > LONGEST_PATH && ['', '\\S'].includes(pattern);

function specOf(
  name: string,
  schema: z.core.$ZodType,
  { aliases = {}, input }: Operation,
): DeclaredSpec {
  const published = property.parse(z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }));
  const form = name.endsWith('_json') ? 'json' : published.type === 'array' ? 'list' : 'scalar';
  const type = scalar.safeParse(
    form === 'json' ? 'string' : (published.items?.type ?? published.type),
  );
  if (!type.success) {
    throw new TypeError(`Argument ${name} must be a scalar, a list of scalars, or named *_json.`);
  }
  return {
    name,
    aliases: Object.keys(aliases).filter((alias) => aliases[alias] === name),
    form,
    repeatable: published.repeatable,
    takesJson: published.takesJson,
    isLongText: form === 'scalar' && name in input && isFreeText(published),
    type: type.data,
    required: schema._zod.optin === undefined,
    description: published.description,
    options: published.enum,
    default: published.default,
    listedOn: published.listedOn,
    requiredWhereListed: published.requiredWhereListed,
    sharedDescription: published.sharedDescription,
  };
}

const listedOn = (server: Server, specs: DeclaredSpec[]): ArgumentSpec[] =>
  specs
    .filter((spec) => (spec.listedOn ?? server) === server)
    .map(({ requiredWhereListed, sharedDescription, ...spec }) => ({
      ...spec,
      required: requiredWhereListed ?? spec.required,
      description: (server === 'shared' ? sharedDescription : undefined) ?? spec.description,
    }));

type Specs = Record<Server, ArgumentSpec[]> & { accepted: DeclaredSpec[] };

const known = new WeakMap<Operation, Specs>();

/** Made once, so that callers may compare specs by identity. */
function specsOf(operation: Operation): Specs {
  const made = known.get(operation);
  if (made) return made;
  const shape: z.ZodRawShape = { ...operation.input, ...pipelineArguments(operation) };
  const accepted = Object.entries(shape).map(([name, schema]) => specOf(name, schema, operation));
  const specs = {
    accepted,
    local: listedOn('local', accepted),
    shared: listedOn('shared', accepted),
  };
  known.set(operation, specs);
  return specs;
}

/** All that a call may give: the operation's own arguments, then those of the pipeline. */
export const acceptedSpecs = (operation: Operation): DeclaredSpec[] => specsOf(operation).accepted;

/** Those that one kind of server lists. The command's are those of a local one. */
export const argumentSpecs = (operation: Operation, server: Server = 'local'): ArgumentSpec[] =>
  specsOf(operation)[server];
