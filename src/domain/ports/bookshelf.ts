/** `manual` is this package's docs and skills; `local` is the folder SUPPA_DOCS_DIR. */
export type Shelf = 'manual' | 'local';

export interface Bookshelf {
  /** Every Markdown file, by its path within the shelf. Nothing if the shelf is not set up. */
  read(shelf: Shelf): Promise<{ path: string; text: string }[] | undefined>;
}
