import { PassThrough } from 'node:stream';

import type { McpServerParts } from './mcp-server.js';
import { eraOf, isRequest, type Era } from './revision.js';
import { stdinLines } from './stdio-lines.js';

const BINDINGS = {
  earlier: () => import('./earlier/earlier-stdio.js'),
  current: () => import('./current/current-stdio.js'),
};

function messageIn(line: Buffer): unknown {
  try {
    return JSON.parse(line.toString());
  } catch {
    return undefined;
  }
}

/**
 * Each request goes to its own era's binding, which is loaded for the first such request. So a host
 * may try `server/discover`, and then open with `initialize` on the same pipe.
 */
export function serveStdio(parts: Promise<McpServerParts>): void {
  const inputs = new Map<Era, PassThrough>();

  function open(era: Era): PassThrough {
    // In object mode, lines that wait for the binding are not joined past the limit of one.
    const input = new PassThrough({ objectMode: true });
    inputs.set(era, input);
    void BINDINGS[era]().then(async ({ serveLines }) => serveLines(await parts, input));
    return input;
  }

  stdinLines().on('data', (line: Buffer) => {
    const message = messageIn(line);
    if (isRequest(message)) {
      const era = eraOf(message);
      (inputs.get(era) ?? open(era)).write(line);
      // A cancellation or a reply need not name its era, and a binding ignores an unknown id.
    } else for (const input of inputs.values()) input.write(line);
  });
}
