const LAYERS = ['base', 'platform', 'ports', 'core', 'operations'];

const CORE_LAYERS = `settings session schemas call trimming read write journal change load previews
  jobs presentation policy pipeline`.split(/\s+/);

/** The toolsets whose parts each may use. As a list, so that no two can use each other. */
const TOOLSET_USES = {
  tables: ['files'],
  snapshots: ['files'],
  analysis: ['files', 'snapshots', 'tables'],
  bulk: ['analysis', 'files', 'tables'],
  documents: ['files', 'tables'],
  find: ['docs', 'documents', 'files', 'tasks'],
  forms: ['docs'],
  schema: ['automations', 'bulk', 'docs', 'files', 'forms', 'snapshots', 'tables'],
  'check-up': ['automations', 'bulk', 'files', 'forms', 'schema', 'tables'],
  backup: ['bulk', 'files', 'schema', 'snapshots', 'tables'],
  'custom-fields': ['schema'],
  migration: ['bulk', 'files', 'schema'],
  tasks: ['bulk', 'files'],
};

/** Bundled packages are dev dependencies too, so package.json cannot tell these from them. */
const TOOLS = `@anthropic-ai/mcpb @eslint @jest @modelcontextprotocol/conformance
  @pact-foundation dependency-cruiser esbuild eslint fast-check globals jest knip msw playwright-core
  prettier read-excel-file rolldown rollup rollup-plugin-dts selfsigned ts-jest ts-node typescript-eslint
  write-excel-file`.split(/\s+/);

const CARD_PAGE = '^src/adapters/driving/mcp/card-page/';

/** Each folder imports only from itself and those before it. One that is not listed can be imported by none. */
const layerRules = (root, layers) =>
  layers.map((layer, at) => ({
    name: `${layer}-imports-only-lower-layers`,
    from: { path: `^${root}/${layer}/` },
    to: { path: `^${root}/`, pathNot: `^${root}/(${layers.slice(0, at + 1).join('|')})/` },
  }));

const toolsetRules = require('node:fs')
  .readdirSync(`${__dirname}/src/domain/operations`)
  .map((toolset) => ({
    name: `${toolset}-uses-only-its-listed-toolsets`,
    from: { path: `^src/domain/operations/${toolset}/` },
    to: {
      path: '^src/domain/operations/',
      pathNot: `^src/domain/operations/(${[toolset, ...(TOOLSET_USES[toolset] ?? [])].join('|')})/`,
    },
  }));

/** The arrows of docs/developing/architecture.md. */
module.exports = {
  forbidden: [
    { name: 'no-cycles', from: {}, to: { circular: true } },
    { name: 'imports-resolve', from: {}, to: { couldNotResolve: true } },
    { name: 'packages-are-declared', from: {}, to: { dependencyTypes: ['npm-no-pkg'] } },
    { name: 'no-development-tools', from: {}, to: { path: `node_modules/(${TOOLS.join('|')})/` } },
    {
      name: 'domain-stands-alone',
      from: { path: '^src/domain/' },
      to: { path: '^src/', pathNot: '^src/domain/' },
    },
    ...layerRules('src/domain', LAYERS),
    ...layerRules('src/domain/core', CORE_LAYERS),
    ...toolsetRules,
    {
      name: 'settings-import-only-the-domain',
      from: { path: '^src/settings/' },
      to: { path: '^src/', pathNot: '^src/(domain|settings)/' },
    },
    {
      name: 'container-only-wires',
      from: { path: '^src/container/' },
      to: { path: '^src/(main|sandbox|adapters/driving)/' },
    },
    {
      name: 'only-the-container-uses-inversify',
      from: { pathNot: '^src/container/' },
      to: { path: 'node_modules/inversify/' },
    },
    {
      name: 'domain-does-no-io',
      from: { path: '^src/domain/' },
      to: { dependencyTypes: ['core'] },
    },
    {
      name: 'domain-knows-no-framework',
      from: { path: '^src/domain/' },
      to: { path: 'node_modules/(inversify|reflect-metadata|@modelcontextprotocol|@oclif)/' },
    },
    {
      name: 'adapters-import-only-the-domain',
      from: { path: '^src/adapters/([^/]+/[^/]+)/' },
      to: { path: '^src/', pathNot: ['^src/domain/', '^src/adapters/$1/'] },
    },
    {
      name: 'only-the-container-and-entry-points-know-adapters',
      from: { pathNot: '^src/(container|main|adapters)/', path: '^src/' },
      to: { path: '^src/adapters/' },
    },
    {
      name: 'the-card-page-runs-in-a-browser',
      from: { path: CARD_PAGE },
      to: {
        pathNot: [CARD_PAGE, '/mcp/card-facts', '^src/domain/(base|ports)/', 'node_modules/'],
      },
    },
    {
      name: 'only-the-card-page-has-browser-code',
      from: { pathNot: CARD_PAGE },
      to: { path: [CARD_PAGE, 'node_modules/(preact|@modelcontextprotocol/ext-apps)/'] },
    },
    {
      name: 'sandbox-shares-no-code',
      from: { path: '^src/sandbox/' },
      to: { path: '^src/', pathNot: '^src/sandbox/' },
    },
  ].map((rule) => ({ severity: 'error', ...rule })),
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default'],
    },
  },
};
