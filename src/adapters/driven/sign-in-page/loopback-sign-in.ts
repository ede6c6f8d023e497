import type {
  PendingSignIn,
  SignInPage,
  SignInRequest,
} from '../../../domain/ports/sign-in-page.js';
import type { SignInServer } from './sign-in-server.js';

export interface SignInSettings {
  port: number;
  lifetimeSeconds: number;
  opensBrowser: boolean;
}

export class LoopbackSignIn implements SignInPage {
  private latest: Promise<SignInServer | undefined> = Promise.resolve(undefined);

  constructor(private readonly settings: SignInSettings) {}

  async open(request: SignInRequest): Promise<PendingSignIn> {
    const starting = this.latest.then(async (earlier) => {
      earlier?.close();
      return (await import('./sign-in-server.js')).startSignInServer(request, this.settings);
    });
    this.latest = starting.catch(() => undefined);
    const server = await starting;
    if (this.settings.opensBrowser) {
      // Not awaited: the link must reach the caller however long a browser takes to start.
      import('./browser.js')
        .then(({ openBrowser }) => openBrowser(server.url))
        .catch(() => undefined);
    }
    return server;
  }
}
