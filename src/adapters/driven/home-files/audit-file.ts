import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { messageOf, SuppaError } from '../../../domain/base/errors.js';
import type { AuditEntry, AuditLog } from '../../../domain/ports/audit-log.js';
import type { Logger } from '../../../domain/ports/logger.js';
import { isRunning } from './is-running.js';

const VERSION = 1;
const LARGEST_BYTES = 5_000_000;
const OLD_FILES_KEPT = 5;
const PRIVATE = { mode: 0o600 };

const lineOf = (entry: AuditEntry, outcome: string): string =>
  `${JSON.stringify({ version: VERSION, ...entry, outcome })}\n`;

/**
 * JSON Lines, appended a whole line at a time, so that several processes can share the file. While
 * a write is under way its line waits in a file of its own, which outlasts a killed process.
 */
export class AuditFile implements AuditLog {
  private readonly waiting: string;
  /** Lines that could not be appended, by their markers. No write is sent while one is left. */
  private readonly owed = new Map<string, string>();
  private swept: Promise<void> | undefined;

  constructor(
    private readonly path: string,
    private readonly logger: Logger,
    private readonly largestBytes = LARGEST_BYTES,
  ) {
    this.waiting = `${path}.pending`;
  }

  async begin(entry: AuditEntry): ReturnType<AuditLog['begin']> {
    const marker = join(this.waiting, `${process.pid}-${crypto.randomUUID()}`);
    try {
      mkdirSync(this.waiting, { recursive: true, mode: 0o700 });
      this.probe();
      this.flush();
      await (this.swept ??= this.sweep().catch((error: unknown) => this.warn(error)));
      writeFileSync(marker, lineOf(entry, 'outcome_unknown'), PRIVATE);
    } catch (error) {
      const message = `The audit log ${this.path} cannot be written, so nothing was sent: ${messageOf(error)}`;
      throw new SuppaError(
        'invalid_setting',
        message,
        'Set SUPPA_AUDIT_LOG to a file that this user can write to, or to off.',
      );
    }
    return (outcome, ids) =>
      this.finish(marker, lineOf({ ...entry, ids }, outcome)).catch((error: unknown) =>
        this.warn(error),
      );
  }

  /** A full disk fails the marker beside a file. A device shows whether it takes anything only when given a byte. */
  private probe(): void {
    const isDevice = statSync(this.path, { throwIfNoEntry: false })?.isFile() === false;
    appendFileSync(this.path, isDevice ? ' ' : '', PRIVATE);
  }

  private flush(): void {
    for (const [marker, line] of this.owed) {
      appendFileSync(this.path, line, PRIVATE);
      this.owed.delete(marker);
      rmSync(marker, { force: true });
    }
  }

  private async finish(marker: string, line: string): Promise<void> {
    this.owed.set(marker, line);
    this.flush();
    if (this.isFull()) await this.alone(() => this.rotate());
  }

  private isFull(): boolean {
    return (statSync(this.path, { throwIfNoEntry: false })?.size ?? 0) >= this.largestBytes;
  }

  private rotate(): void {
    // Another process may have done it while this one waited.
    if (!this.isFull()) return;
    for (let age = OLD_FILES_KEPT - 1; age >= 0; age -= 1) {
      const from = age === 0 ? this.path : `${this.path}.${age}`;
      if (existsSync(from)) renameSync(from, `${this.path}.${age + 1}`);
    }
  }

  private async sweep(): Promise<void> {
    const orphans = (): string[] =>
      readdirSync(this.waiting).filter(
        (name) => /^\d+-/.test(name) && !isRunning(parseInt(name, 10)),
      );
    if (orphans().length === 0) return;
    await this.alone(() => {
      for (const path of orphans().map((name) => join(this.waiting, name))) {
        const line = readFileSync(path, 'utf8');
        if (line.endsWith('\n')) appendFileSync(this.path, line, PRIVATE);
        rmSync(path);
      }
    });
  }

  private async alone(work: () => void): Promise<void> {
    const unlock = await (await import('./disk-writes.js')).lockPath(this.path);
    try {
      work();
    } finally {
      await unlock();
    }
  }

  private warn(error: unknown): void {
    this.logger.log('error', `The audit log ${this.path}: ${messageOf(error)}`);
  }
}
