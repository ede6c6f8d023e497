import type { HttpBindings } from '@hono/node-server';
import type { Session } from '../store/tenant.js';

export interface SandboxEnv {
  Bindings: HttpBindings;
  Variables: {
    /** Parsed JSON, a multipart body as its parts by name, or undefined. */
    body: unknown;
    session: Session;
  };
}
