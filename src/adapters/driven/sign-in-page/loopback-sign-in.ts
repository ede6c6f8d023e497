import type {
  PendingSignIn,
  SignInOutlook,
  SignInPage,
  SignInRequest,
} from '../../../domain/ports/sign-in-page.js';
import type { ServerSettings, SignInServer } from './sign-in-server.js';

export interface SignInSettings extends ServerSettings {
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

  examine(): Promise<SignInOutlook[]> {
    const earlier = this.latest;
    const examining = earlier.then(async (latest) =>
      (await import('./outlook.js')).outlookOf(this.settings.port, latest),
    );
    // It holds the port for a moment, which a page that opened meanwhile would find taken.
    this.latest = examining.catch(() => undefined).then(() => earlier);
    return examining;
  }
}
