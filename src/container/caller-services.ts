import type { Container } from 'inversify';
import type { CallParts } from '../domain/core/pipeline/open-call.js';
import { Pipeline, type Core } from '../domain/core/pipeline/pipeline.js';
import type { Access } from '../domain/ports/consent.js';
import type { CredentialStore } from '../domain/ports/credential-store.js';
import type { Journal } from '../domain/ports/journal.js';
import type { Locks } from '../domain/ports/locks.js';
import type { SuppaConnector } from '../domain/ports/suppa-api.js';
import { httpConnector } from './tenant-adapters.js';
import { TOKENS } from './tokens.js';

/** What is one signed-in caller's own, on a team's server. */
export interface Caller {
  keeper: { credentials: CredentialStore; locks: Locks };
  journal: Journal | undefined;
  previews: CallParts['previews'];
  access: Access;
}

/** Made for one request, so that it can reach no other caller's token or journal. */
export function callerServices(
  container: Container,
  { keeper, journal, previews, access }: Caller,
): { core: Core; connector: SuppaConnector } {
  const parts = container.get(TOKENS.pipelineParts);
  const connector = httpConnector(container, keeper);
  const settings = { ...parts.settings, access };
  return { connector, core: new Pipeline({ ...parts, connector, journal, previews, settings }) };
}
