import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { SuppaError } from '../../../domain/base/errors.js';
import {
  eventText,
  headerText,
  isDueForPruning,
  JOURNAL_LIMITS,
  leastBytesOf,
  readChange,
} from '../../../domain/core/journal/journal-format.js';
import type {
  ChangeHeader,
  Journal,
  JournalEvent,
  StoredChange,
} from '../../../domain/ports/journal.js';
import type { JournalCipher } from '../../../domain/ports/team-store.js';
import { isRunning } from './is-running.js';
import { cannotWrite } from './stored-file.js';

const DAY_MS = 86_400_000;
const STARTED_AT = Date.now() - process.uptime() * 1000;
const FILE_NAME = /^\d{16}-\w+\.jsonl$/;

/** Beside a change while its call writes. It holds the id of that process, which may have been killed. */
const openMarkOf = (path: string): string => `${path}.open`;

/** The folder's name stands for the caller, and the file's for the change. */
const placeOf = (path: string): string => `${basename(dirname(path))} ${basename(path)}`;

function isOpen(path: string): boolean {
  try {
    const mark = openMarkOf(path);
    const pid = Number(readFileSync(mark, 'utf8'));
    // In a container, a server gets the same id as the one that was killed before it.
    return pid === process.pid ? statSync(mark).mtimeMs >= STARTED_AT : isRunning(pid);
  } catch {
    return false;
  }
}

/** Of the process, since a team's server opens a caller's folder anew for each request. */
let lastStamp = 0;

/**
 * A file for each change, which only grows, so that processes need no lock and a kill can cost
 * no more than the line that was being written.
 */
export class JournalFolder implements Journal {
  /** The changes that are being written, whose files would otherwise be looked for at each step. */
  private readonly open = new Map<string, string>();

  constructor(
    private readonly folder: string,
    private readonly limits = JOURNAL_LIMITS,
    /** On a team's server. */
    private readonly cipher?: JournalCipher,
  ) {}

  async begin(header: ChangeHeader): Promise<void> {
    // Names sort by time, also within one millisecond.
    lastStamp = Math.max(Date.now() * 1000, lastStamp + 1);
    const path = join(this.folder, `${lastStamp}-${header.id}.jsonl`);
    this.writing(() => {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      this.prune();
      writeFileSync(openMarkOf(path), String(process.pid), { mode: 0o600 });
      writeFileSync(path, this.sealed(headerText(header), path), { mode: 0o600 });
    });
    this.open.set(header.id, path);
  }

  async append(id: string, event: JournalEvent): Promise<void> {
    const path = this.pathOf(id);
    if (path === undefined) return;
    this.writing(() => {
      if (event.event === 'ended') {
        this.open.delete(id);
        rmSync(openMarkOf(path), { force: true });
      }
      appendFileSync(path, this.sealed(eventText(event), path), { mode: 0o600 });
    });
  }

  async read(id: string): Promise<StoredChange | undefined> {
    const path = this.pathOf(id);
    return path === undefined ? undefined : this.readAt(path);
  }

  async *changes(): AsyncGenerator<StoredChange> {
    for (const name of this.names()) {
      const change = await this.readAt(join(this.folder, name));
      if (change) yield change;
    }
  }

  /** False if it had to leave a change that is being written. A file keeps its age, by which it is pruned. */
  async rewrite(rewrite: JournalCipher['reseal']): Promise<boolean> {
    const { writePrivately } = await import('./disk-writes.js');
    const paths = this.names().map((name) => join(this.folder, name));
    const closed = paths.filter((path) => !isOpen(path));
    for (const path of closed) {
      const [{ atime, mtime }, text] = [statSync(path), readFileSync(path, 'utf8')];
      const rewritten = rewrite(text, placeOf(path));
      if (rewritten === text) continue;
      await writePrivately(path, rewritten);
      utimesSync(path, atime, mtime);
    }
    return closed.length === paths.length;
  }

  private sealed(text: string, path: string): string {
    return this.cipher?.seal(text, placeOf(path)) ?? text;
  }

  /** Another process may have pruned the file since it was listed. */
  private async readAt(path: string): Promise<StoredChange | undefined> {
    // Asked first: a change that ends during the read would otherwise look cut short.
    const wasOpen = isOpen(path);
    const change = await readFile(path, 'utf8').then(
      (text) => readChange(this.cipher?.open(text, placeOf(path)) ?? text),
      () => undefined,
    );
    return change && wasOpen ? { ...change, isOpen: true } : change;
  }

  /** The newest first. */
  private names(): string[] {
    const names = existsSync(this.folder) ? readdirSync(this.folder) : [];
    return names
      .filter((name) => FILE_NAME.test(name))
      .sort()
      .reverse();
  }

  private pathOf(id: string): string | undefined {
    if (this.open.has(id)) return this.open.get(id);
    const name = this.names().find((one) => one.endsWith(`-${id}.jsonl`));
    return name && join(this.folder, name);
  }

  private prune(): void {
    const names = this.names();
    if (!isDueForPruning(names.length)) return;
    let newerBytes = 0;
    for (const name of names) {
      const path = join(this.folder, name);
      const { size = 0, mtimeMs = 0 } = statSync(path, { throwIfNoEntry: false }) ?? {};
      const isOld = Date.now() - mtimeMs > this.limits.days * DAY_MS;
      if (isOld || (newerBytes >= this.limits.bytes && !isOpen(path)))
        for (const file of [path, openMarkOf(path)]) rmSync(file, { force: true });
      newerBytes += Math.max(size, leastBytesOf(this.limits));
    }
  }

  private writing(work: () => void): void {
    try {
      work();
    } catch (error) {
      const { message, next } = cannotWrite(this.folder, error);
      throw new SuppaError(
        'invalid_setting',
        message,
        `${next} SUPPA_JOURNAL=false does without undo.`,
      );
    }
  }
}
