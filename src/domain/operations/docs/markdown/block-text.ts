import type { JsonObject } from '../../../base/json.js';
import { blocksToMarkdown } from './blocks-to-markdown.js';

/** One block as Markdown, which shows its links, its tick and its kind. */
export function blockText({ type, properties }: { type: string; properties: JsonObject }): string {
  const bare = { id: 0, type, properties, format: {}, attachments: [], children: [] };
  return blocksToMarkdown([bare]).trim();
}
