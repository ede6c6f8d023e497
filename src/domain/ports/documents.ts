export const DOCUMENT_LIMITS = { fileMegabytes: 50, seconds: 20, megabytes: 400 };

/** `office` is any ZIP archive: its parts tell Word from PowerPoint. */
export type DocumentFormat = 'pdf' | 'office' | 'html';

/** A page, a slide or a sheet, or the whole of a file that has none. */
export type DocumentPart = { name: string; markdown: string };

export interface DocumentText {
  unit: 'Page' | 'Slide' | 'Sheet' | undefined;
  parts: DocumentPart[];
}

export type NamedBytes = { name: string; bytes: Uint8Array };

/** A placeholder as it is written, with those inside it if it opens a section. */
export type Placeholder = {
  tag: string;
  inner?: Placeholder[] | undefined;
  /** Its section repeats a sheet's rows, and cannot be a condition. */
  needsList?: boolean;
};

export type TemplateFacts = { placeholders: Placeholder[]; isUkrainian: boolean };

/** A cell that holds only this placeholder gets the `number`, or with a date's format the `days` since 1970. */
export type Filling = { text: string; number?: number | undefined; days?: number };

/** By tag. A section has a scope for each time that it is shown. */
export interface TemplateScope {
  values: Record<string, Filling>;
  sections: Record<string, TemplateScope[]>;
}

/** Reads and fills files that a stranger may have made, within `DOCUMENT_LIMITS`. Nothing in them is run or followed. */
export interface Documents {
  read(
    file: NamedBytes,
    format: DocumentFormat,
    signal: AbortSignal | undefined,
  ): Promise<DocumentText>;
  /** A picture as a JPEG that a host accepts. */
  shrink(file: NamedBytes, signal: AbortSignal | undefined): Promise<Uint8Array>;
  /** The JPEG of each of a PDF's pages that is one scanned picture. */
  scansOf(
    file: NamedBytes,
    pages: number[],
    signal: AbortSignal | undefined,
  ): Promise<(Uint8Array | undefined)[]>;
  examine(template: NamedBytes, signal: AbortSignal | undefined): Promise<TemplateFacts>;
  fill(
    template: NamedBytes,
    scopes: TemplateScope[],
    signal: AbortSignal | undefined,
  ): Promise<Uint8Array[]>;
  /** HTML as a Word document. */
  compose(html: string, signal: AbortSignal | undefined): Promise<Uint8Array>;
}
