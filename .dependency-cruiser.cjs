/** The arrows of docs/architecture.md. */
module.exports = {
  forbidden: [
    { name: 'no-cycles', from: {}, to: { circular: true } },
    { name: 'imports-resolve', from: {}, to: { couldNotResolve: true } },
    { name: 'no-dev-dependencies', from: {}, to: { dependencyTypes: ['npm-dev', 'npm-no-pkg'] } },
    {
      name: 'domain-stands-alone',
      from: { path: '^src/domain/' },
      to: { path: '^src/', pathNot: '^src/domain/' },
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
      name: 'only-the-container-knows-adapters',
      from: { pathNot: '^src/(container|adapters)/', path: '^src/' },
      to: { path: '^src/adapters/' },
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
