import { createBlocks } from './create-blocks.js';
import { createDoc } from './create-doc.js';
import { createPage } from './create-page.js';
import { deleteBlock } from './delete-block.js';
import { deleteDoc } from './delete-doc.js';
import { deletePage } from './delete-page.js';
import { editPage } from './edit-page.js';
import { getBlocks } from './get-blocks.js';
import { getDoc } from './get-doc.js';
import { getPage } from './get-page.js';
import { insertBlock } from './insert-block.js';
import { listDocs } from './list-docs.js';
import { listPages } from './list-pages.js';
import { readPage } from './read-page.js';
import { reorderBlocks } from './reorder-blocks.js';
import { searchDocs } from './search-docs.js';
import { updateBlock } from './update-block.js';
import { updateDoc } from './update-doc.js';
import { updatePage } from './update-page.js';
import { writePage } from './write-page.js';

export const DOCS_TOOLSET = [
  listDocs,
  getDoc,
  createDoc,
  updateDoc,
  deleteDoc,
  listPages,
  getPage,
  createPage,
  updatePage,
  deletePage,
  readPage,
  writePage,
  editPage,
  searchDocs,
  getBlocks,
  createBlocks,
  insertBlock,
  updateBlock,
  deleteBlock,
  reorderBlocks,
] as const;
