import { createHash } from 'node:crypto';
import { html, raw } from 'hono/html';

export type Markup = ReturnType<typeof html>;

export interface InlineScript {
  tag: Markup;
  /** What allows it in a content security policy. */
  source: string;
}

/** A script that travels in its page, and so needs no route and no second request. */
export const inlineScript = (code: string): InlineScript => ({
  tag: raw(`<script type="module">${code}</script>`),
  source: `'sha256-${createHash('sha256').update(code).digest('base64')}'`,
});

export const hiddenFields = (fields: Record<string, string>): Markup[] =>
  Object.entries(fields).map(
    ([name, value]) => html`<input type="hidden" name="${name}" value="${value}" />`,
  );

/** Where a form goes, and what it sends besides `token`. */
export interface FormTarget {
  action: string;
  fields: Record<string, string>;
}
