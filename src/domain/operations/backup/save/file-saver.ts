import { unlessRefused } from '../../../base/errors.js';
import { idOf, textAt, type JsonObject } from '../../../base/json.js';
import type { FileContext } from '../../../core/call/call-context.js';
import type { BackupDraft, BackupFolder, Checksum } from '../../../ports/backups.js';
import type { TenantFile } from '../../../ports/files-api.js';
import { PARTS, type SavedAttachment } from '../../snapshots/backup-format.js';
import { attachmentsOf, type StoredBackup } from '../../snapshots/backup.js';

type Wanted = TenantFile & { updatedAt: string | null };

type Held = { folder: BackupFolder; file: SavedAttachment };

/** Saves attachments. It takes from an earlier backup what that holds intact, and fetches the rest. */
export class FileSaver {
  readonly saved: SavedAttachment[] = [];
  fetched = 0;
  private readonly files = new Map<number, Wanted>();
  private readonly held = new Map<number, Held>();

  constructor(
    private readonly context: FileContext,
    private readonly draft: BackupDraft,
  ) {}

  get wanted(): Wanted[] {
    return [...this.files.values()];
  }

  /** A link that has no name is to a file that the entity lists hide. */
  readonly want = (link: JsonObject): void => {
    const [id, fileName] = [idOf(link), textAt(link, 'fileName')];
    if (id === undefined || fileName === undefined) return;
    const updatedAt = textAt(link, 'updatedAt') ?? null;
    this.files.set(id, { id, fileName, filePath: textAt(link, 'filePath'), updatedAt });
  };

  /** `earlier` has the newest first. */
  async lookIn(earlier: StoredBackup[]): Promise<void> {
    for (const backup of earlier) {
      if (this.held.size === this.files.size) return;
      for (const file of (await unlessRefused(attachmentsOf(backup)))?.values() ?? [])
        if (this.files.has(file.id) && !this.held.has(file.id))
          this.held.set(file.id, { folder: backup.folder, file });
    }
  }

  async save(wanted: Wanted): Promise<void> {
    const { id, fileName: name, updatedAt } = wanted;
    const checksum = (await this.share(wanted)) ?? (await this.fetch(wanted));
    this.saved.push({ id, name, updatedAt, ...checksum });
  }

  private async share({ id, fileName, updatedAt }: Wanted): Promise<Checksum | undefined> {
    const { folder, file } = this.held.get(id) ?? {};
    if (!folder || file?.name !== fileName || file.updatedAt !== updatedAt) return undefined;
    const checksum = await unlessRefused(folder.checksumOf(PARTS.file(id)));
    if (checksum?.sha256 !== file.sha256) return undefined;
    await this.draft.share(folder, PARTS.file(id));
    return checksum;
  }

  private async fetch(file: Wanted): Promise<Checksum> {
    const download = await this.context.files.download(file, 'original');
    try {
      const checksum = await this.draft.write(PARTS.file(file.id), download.bytes);
      this.fetched += 1;
      return checksum;
    } finally {
      download.close();
    }
  }
}
