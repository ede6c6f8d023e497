import { withoutTags } from '../../base/text/html-text.js';
import type { Row } from '../../ports/records-api.js';

/** Keeps the HTML, which an edit must send back, and the plain text only when it says otherwise. */
export function withoutSecondDescription(task: Row): Row {
  const { plainDescription, ...rest } = task;
  const html = task.htmlDescription;
  return typeof html === 'string' && plainDescription === withoutTags(html) ? rest : task;
}
