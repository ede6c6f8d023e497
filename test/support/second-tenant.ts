import { credentialFile } from '../../src/adapters/driven/home-files/credential-file.js';

/** Lets calls on another tenant read this sandbox. */
export const signInTo = ({ url, token }) =>
  credentialFile(process.env.SUPPA_MCP_HOME).write(url, { accessToken: token });
