import { valueAt } from '../../base/json.js';
import type { Projection } from '../../platform/projection.js';
import type { Row } from '../../ports/records-api.js';

export const DOC_SUMMARY: Projection = {
  title: true,
  description: true,
  isPublic: true,
  isArchived: true,
  updatedAt: true,
};

export const PAGE_SUMMARY: Projection = {
  title: true,
  icon: true,
  parent: { id: true },
  isPublic: true,
  updatedAt: true,
};

export const PAGE_DETAILS: Projection = {
  ...PAGE_SUMMARY,
  description: true,
  doc: { id: true, title: true },
  parent: { id: true, title: true },
  isArchived: true,
  createdBy: { id: true, fullName: true },
};

export const ARCHIVING: Projection = { isArchived: true, doc: { isArchived: true } };

/** A page is archived by itself, or with its doc. */
export const isArchived = (page: Row): boolean =>
  page.isArchived === true || valueAt(page.doc, 'isArchived') === true;
