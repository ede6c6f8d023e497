/** Where the hooks look for the package, from the root of a repository. */
const SKILL = 'node_modules/suppa-mcp-2/skills/suppa-entity-code';
export const GATE_SCRIPT = `${SKILL}/scripts/validate-suppa-schema.mjs`;
export const HOOK_SCRIPT = `${SKILL}/scripts/hook.mjs`;

export const AUTHORING_RULES = `## Suppa entity code

An entity class is a migration: a slip that compiles alters a real table. Read \`${SKILL}/SKILL.md\` first.

- A relation has a thunk, and a TypeScript type that agrees with it. Only its reverse side has an inverse.
- A target that another application owns is an empty stub, alone in \`<name>.stub.entity.ts\`.
- Write no option at its default. A column's default is SQL in a string. Enum keys are PascalCase.
- Seeds need keys, and no ids. Register every entity, stub and seed in \`EntityModule.forFeature()\`.
- You are done when \`node ${GATE_SCRIPT} .\` passes.`;

export const GITLAB_JOB_FILE = '.gitlab/suppa-schema-gate.yml';

export const GITLAB_JOB = 'suppa-schema-gate';

export const gitlabJobText = (stage: string, install: string): string => `${GITLAB_JOB}:
  image: node:22
  stage: ${stage}
  needs: []
  script:
    - ${install}
    - node ${GATE_SCRIPT} . --report gitlab > gl-code-quality-report.json || true
    - node ${GATE_SCRIPT} .
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
`;
