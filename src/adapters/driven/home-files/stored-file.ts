import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import { messageOf, SuppaError } from '../../../domain/base/errors.js';
import { decodeText } from '../../../domain/base/text/decode.js';

const versioned = z.object({ version: z.number() });
const absent = z.object({ code: z.enum(['ENOENT', 'ENOTDIR']) });

export function cannotWrite(path: string, cause: unknown): SuppaError {
  return new SuppaError(
    'invalid_setting',
    `${path} cannot be written: ${messageOf(cause)}`,
    'Set SUPPA_MCP_HOME to a folder that this user can write to.',
  );
}

/** A JSON file that states its version. One that cannot be read is reported, never overwritten. */
export class StoredFile<Content extends object> {
  constructor(
    readonly path: string,
    private readonly version: number,
    private readonly shape: z.ZodType<Content>,
  ) {}

  async read(): Promise<Content | undefined> {
    let json: unknown;
    try {
      json = JSON.parse(decodeText(await readFile(this.path), 'it'));
    } catch (error) {
      if (absent.safeParse(error).success) return undefined;
      // The parser's own message would quote the file, which may hold tokens.
      throw this.unusable(error instanceof SyntaxError ? 'it is not JSON' : messageOf(error));
    }
    const version = versioned.safeParse(json).data?.version;
    if (version !== undefined && version > this.version) {
      throw new SuppaError(
        'invalid_setting',
        `${this.path} has version ${version}, and this release reads up to ${this.version}.`,
        'Upgrade suppa-mcp-2, or give this copy a SUPPA_MCP_HOME of its own.',
      );
    }
    const parsed = this.shape.safeParse(json);
    if (version === undefined || !parsed.success) throw this.unusable('its content is damaged');
    return parsed.data;
  }

  async write(content: Content): Promise<void> {
    const { writePrivately } = await import('./disk-writes.js');
    const text = `${JSON.stringify({ version: this.version, ...content }, undefined, 2)}\n`;
    await writePrivately(this.path, text).catch((error: unknown) => {
      throw cannotWrite(this.path, error);
    });
  }

  unusable(fault: string): SuppaError {
    const next = 'Mend that file, or move it away to start afresh.';
    return new SuppaError(
      'invalid_setting',
      `${this.path} cannot be used: ${fault.replace(/\.$/, '')}.`,
      next,
    );
  }
}
