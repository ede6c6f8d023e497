// What registries and hosts are told of the package. Its name and version come from package.json.
import { readFileSync } from 'node:fs';

const { name, mcpName, version, description, license, keywords, engines } = JSON.parse(
  readFileSync('package.json', 'utf8'),
);

const OFFERED = {
  SUPPA_BASE_URL: { title: 'Tenant', description: 'Such as https://acme.suppa.me' },
  SUPPA_API_KEY: {
    title: 'Token or key',
    description: 'Leave it empty to sign in through the browser',
    sensitive: true,
  },
  SUPPA_CREDENTIAL_STORE: {
    title: 'Where to keep the sign-in',
    description: 'keychain (the default), or file if the keychain cannot be used',
  },
  SUPPA_MODE: { title: 'Mode', description: 'readonly, readwrite or admin (the default)' },
  SUPPA_TOOLSETS: {
    title: 'Toolsets',
    description: 'daily (the default), all, compact, or names such as tasks,docs',
  },
};
const offered = (entryOf) =>
  Object.entries(OFFERED).map(([variable, facts]) => entryOf(variable, facts));

export const serverJson = {
  $schema: 'https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json',
  name: mcpName,
  description,
  version,
  packages: [
    {
      registryType: 'npm',
      identifier: name,
      version,
      transport: { type: 'stdio' },
      environmentVariables: offered((variable, facts) => ({
        name: variable,
        description: facts.description,
        isSecret: facts.sensitive ?? false,
      })),
    },
  ],
};

export const bundleManifest = (platforms) => ({
  manifest_version: '0.3',
  name,
  display_name: 'Suppa',
  version,
  description,
  author: { name: `The ${name} authors` },
  license,
  keywords,
  server: {
    type: 'node',
    entry_point: 'bin/suppa-mcp-2.js',
    mcp_config: {
      command: 'node',
      args: ['${__dirname}/bin/suppa-mcp-2.js'],
      env: Object.fromEntries(
        offered((variable) => [variable, `\${user_config.${variable.toLowerCase()}}`]),
      ),
    },
  },
  tools_generated: true,
  prompts_generated: true,
  user_config: Object.fromEntries(
    offered((variable, facts) => [
      variable.toLowerCase(),
      { type: 'string', required: false, ...facts },
    ]),
  ),
  compatibility: { platforms, runtimes: { node: engines.node } },
});
