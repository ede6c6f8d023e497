import { attachFilledTemplate } from './attach-filled-template.js';
import { exportDocument } from './export-document.js';
import { fillTemplate } from './fill-template.js';
import { readFile } from './read-file.js';

/** They belong to the files toolset, and stand apart since they use the readers of tables. */
export const DOCUMENT_OPERATIONS = [
  readFile,
  fillTemplate,
  attachFilledTemplate,
  exportDocument,
] as const;
