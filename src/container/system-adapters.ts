import { ContainerModule } from 'inversify';
import { lineLogger } from '../adapters/driven/log/line-logger.js';
import { LoopbackSignIn } from '../adapters/driven/sign-in-page/loopback-sign-in.js';
import { systemClock } from '../adapters/driven/system-clock/system-clock.js';
import type { Logger } from '../domain/ports/logger.js';
import type { SignInPage } from '../domain/ports/sign-in-page.js';
import type { Settings } from '../settings/settings.js';
import { releasesFor } from './releases.js';
import { TOKENS } from './tokens.js';

const loggerOf = (settings: Settings): Logger =>
  lineLogger(
    settings.SUPPA_MCP_DEBUG ? 'debug' : settings.SUPPA_LOG_LEVEL,
    settings.SUPPA_LOG_FILE,
  );

const signInPageOf = (settings: Settings): SignInPage =>
  new LoopbackSignIn({
    port: settings.SUPPA_MCP_LOGIN_PORT,
    lifetimeSeconds: settings.SUPPA_MCP_LOGIN_TIMEOUT,
    opensBrowser: !settings.SUPPA_MCP_NO_BROWSER,
    googleClientId: settings.SUPPA_GOOGLE_CLIENT_ID,
  });

export const systemAdapters = new ContainerModule(({ bind }) => {
  bind(TOKENS.clock).toConstantValue(systemClock);
  bind(TOKENS.logger).toResolvedValue(loggerOf, [TOKENS.settings]);
  bind(TOKENS.signInPage).toResolvedValue(signInPageOf, [TOKENS.settings]);
  bind(TOKENS.releases).toResolvedValue(releasesFor, [TOKENS.settings, TOKENS.clock]);
});
