import { recordId } from '../../core/call/argument-types.js';
import type { ReadContext } from '../../core/call/call-context.js';
import type { Arguments } from '../../core/call/define-operation.js';
import { subjectId, titleArgument } from '../../core/read/name-or-id.js';
import { DOCS, PAGES } from '../../core/read/nameables.js';

export const docArguments = { doc_id: recordId.optional(), doc: titleArgument };
export const pageArguments = { page_id: recordId.optional(), page: titleArgument };

export const docId = (
  context: ReadContext,
  { doc, doc_id }: Arguments<typeof docArguments>,
): Promise<number> => subjectId(context, DOCS, { what: 'doc', name: doc, id: doc_id });

export const pageId = (
  context: ReadContext,
  { page, page_id }: Arguments<typeof pageArguments>,
): Promise<number> => subjectId(context, PAGES, { what: 'page', name: page, id: page_id });
