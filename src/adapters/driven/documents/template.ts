import type { Placeholder, TemplateScope } from '../../../domain/ports/documents.js';

export interface Template {
  placeholders: Placeholder[];
  fill: (scope: TemplateScope) => Uint8Array;
}
