import type { SignInOutlook } from '../../../domain/ports/sign-in-page.js';
import { originRefused, pageOrigin, portTaken } from './advice.js';
import { isFree } from './localhost.js';
import type { SignInServer } from './sign-in-server.js';

async function portOutlook(port: number, latest: SignInServer | undefined): Promise<SignInOutlook> {
  if (port === 0) {
    const detail =
      'SUPPA_MCP_LOGIN_PORT=0 puts the page on any port, where Google may refuse its button. Pasting a token works.';
    return { status: 'ok', detail };
  }
  if (!latest?.holds(port) && !(await isFree(port)))
    return { status: 'warning', ...portTaken(port) };
  const origin = pageOrigin(port);
  return {
    status: 'ok',
    detail: `The page can open at ${origin}. Only a browser shows whether Google serves its button there.`,
    next: originRefused(origin),
  };
}

export async function outlookOf(
  port: number,
  latest: SignInServer | undefined,
): Promise<SignInOutlook[]> {
  const outlook = await portOutlook(port, latest);
  const trouble = latest?.buttonTrouble();
  return trouble ? [outlook, { status: 'warning', ...trouble }] : [outlook];
}
