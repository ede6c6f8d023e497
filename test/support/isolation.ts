/** Keeps a test away from the keychain, the browser, the package registry and port 8080. */
export const ISOLATION = {
  SUPPA_CREDENTIAL_STORE: 'file',
  SUPPA_MCP_NO_BROWSER: '1',
  SUPPA_MCP_NO_UPDATE_CHECK: '1',
  SUPPA_MCP_LOGIN_PORT: '0',
};
