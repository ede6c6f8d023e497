export const PACT_PATH = 'contracts/pacts/suppa-mcp-2-suppa.json';
export const PARTIES = { consumer: 'suppa-mcp-2', provider: 'suppa' };
