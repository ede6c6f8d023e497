export type Bytes = AsyncIterable<Uint8Array>;

export interface Upload {
  name: string;
  size: number;
  /** When a file on disk was last saved. If that changes, a preview of its upload is stale. */
  savedAt?: number | undefined;
  /** From the start each time, since a request may have to be sent again. */
  read(): Bytes;
}

export const VARIANTS = ['original', 'preview', 'pdf'] as const;
export type Variant = (typeof VARIANTS)[number];

export type TenantFile = {
  id: number;
  fileName: string;
  filePath: string | undefined;
  updatedAt?: string | null | undefined;
};

export interface Download {
  size: number | undefined;
  mimeType: string | undefined;
  /** Fails rather than end early. */
  bytes: Bytes;
  /** For when `bytes` is not read to its end. */
  close(): void;
}

export interface FileReader {
  download(file: TenantFile, variant: Variant): Promise<Download>;
}

/** One file field of one record. */
export type FileSlot = { entity: string; entityId: number; id: number; field: string };

export interface FileWriter {
  upload(slot: FileSlot, file: Upload): Promise<void>;
}
