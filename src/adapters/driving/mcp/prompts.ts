import {
  ErrorCode,
  McpError,
  type GetPromptResult,
  type Prompt,
} from '@modelcontextprotocol/sdk/types.js';

interface Guide extends Prompt {
  /** `given` is the user's one argument, quoted. */
  text: (given: string | undefined) => string;
}

const purpose = [{ name: 'entity_purpose', description: 'What the entity is for', required: true }];

const GUIDES: Guide[] = [
  {
    name: 'plan_my_day',
    description: 'Turn my Suppa tasks into a plan for today',
    text: () => `Plan my day.
1. Call suppa_my_work. Use suppa_get_task only where a title says too little.
2. Order the work: overdue, due today, waiting on my reply, the rest. Give each item its id and one reason.
3. Name what will not fit today, and suggest new deadlines. Change nothing until I agree.`,
  },
  {
    name: 'build_entity',
    description: 'Design an entity, then create it with its fields, enums and a form',
    arguments: purpose,
    text: (given) => `I need an entity for this: ${given ?? ''}
1. Look for one that already fits with suppa_search_entities, and read suppa_list_field_types.
2. Propose a name of up to 30 Latin characters, and a table of fields with types, relations and enum values. Wait for my yes: an entity cannot be removed from here.
3. Make it in one call to suppa_create_entity. Rows that a record owns go into suppa_create_tabular_part.
4. Make its form with suppa_create_form and generate_from_entity=true, then show me suppa_describe_entity.`,
  },
  {
    name: 'migrate_from_v1',
    description: 'Move entity definitions from Suppa 1.0, with a review first',
    arguments: [{ name: 'entity_names', description: 'Comma-separated; all by default' }],
    text: (
      given,
    ) => `Migrate ${given ?? 'all entities'} from Suppa 1.0. Only definitions move, not records.
1. See what is there with suppa_read_v1_entities.
2. Call suppa_migrate_entities_from_v1 as a dry run. Show me what it would make, the renamed names, the unmapped fields, what is lost and what it leaves alone. If it has questions, save the plan with output_file for me to settle them, and go on with plan_file.
3. After my yes, call it with dry_run=false. If it stops halfway, finish with mode=gap-fill.
4. For each unmapped field, read suppa_read_v1_entity_props and ask me which type to use.`,
  },
  {
    name: 'write_entity_code',
    description: "Write an application's schema as code instead of calling the API",
    arguments: purpose,
    text: (given) => `Write schema code in this repository for: ${given ?? ''}
The entity class is the migration, so a slip alters a real table. Make no builder call.
1. Follow the repository's own *.entity.ts files and the typings of @suppa/sdk. Check existing names with suppa_search_entities and suppa_describe_entity.
2. Give each relation a thunk and a matching TypeScript type. Write no option at its default, and make enum keys PascalCase.
3. A target that another application owns is an empty class, alone in <name>.stub.entity.ts.
4. Seeds need importKeyFields and no numeric ids. Register every entity, stub and seed in EntityModule.forFeature().
5. Run suppa_validate_entity_code until it passes, and show me the diff. suppa_search_docs with scope=manual has examples.`,
  },
];

export const PROMPTS: Prompt[] = GUIDES.map(({ text, ...prompt }) => prompt);

export function promptNamed(name: string, args: Record<string, string> = {}): GetPromptResult {
  const guide = GUIDES.find((one) => one.name === name);
  if (!guide) throw new McpError(ErrorCode.InvalidParams, `There is no prompt ${name}.`);
  const [argument] = guide.arguments ?? [];
  const given = args[argument?.name ?? '']?.trim() ?? '';
  if (argument?.required && given === '')
    throw new McpError(ErrorCode.InvalidParams, `${argument.name} is required.`);
  const text = guide.text(given === '' ? undefined : JSON.stringify(given));
  return {
    description: guide.description,
    messages: [{ role: 'user', content: { type: 'text', text } }],
  };
}
