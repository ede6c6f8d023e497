import { createAutomation } from './operations/automations/create-automation.js';
import { deleteAutomation } from './operations/automations/delete-automation.js';
import { getAutomationNodeSchema } from './operations/automations/get-automation-node-schema.js';
import { getAutomationRun } from './operations/automations/get-automation-run.js';
import { getAutomation } from './operations/automations/get-automation.js';
import { listAutomationNodeTypes } from './operations/automations/list-automation-node-types.js';
import { listAutomationRuns } from './operations/automations/list-automation-runs.js';
import { listAutomations } from './operations/automations/list-automations.js';
import { publishAutomation } from './operations/automations/publish-automation.js';
import { unpublishAutomation } from './operations/automations/unpublish-automation.js';
import { updateAutomation } from './operations/automations/update-automation.js';
import { copyRecords } from './operations/bulk/copy/copy-records.js';
import { deleteRecords } from './operations/bulk/delete-records.js';
import { exportRecords } from './operations/bulk/export-records.js';
import { findDuplicates } from './operations/bulk/find-duplicates.js';
import { importRecords } from './operations/bulk/import-records.js';
import { mergeRecords } from './operations/bulk/merge-records.js';
import { updateRecords } from './operations/bulk/update-records.js';
import { addCustomField } from './operations/custom-fields/add-custom-field.js';
import { addCustomFieldsBatch } from './operations/custom-fields/add-custom-fields-batch.js';
import { applyCustomFields } from './operations/custom-fields/apply-custom-fields.js';
import { linkCustomField } from './operations/custom-fields/link-custom-field.js';
import { removeCustomField } from './operations/custom-fields/remove-custom-field.js';
import { resolveCustomFields } from './operations/custom-fields/resolve-custom-fields.js';
import { restoreCustomField } from './operations/custom-fields/restore-custom-field.js';
import { createBlocks } from './operations/docs/create-blocks.js';
import { createDoc } from './operations/docs/create-doc.js';
import { createPage } from './operations/docs/create-page.js';
import { deleteBlock } from './operations/docs/delete-block.js';
import { deleteDoc } from './operations/docs/delete-doc.js';
import { deletePage } from './operations/docs/delete-page.js';
import { editPage } from './operations/docs/edit-page.js';
import { getBlocks } from './operations/docs/get-blocks.js';
import { getDoc } from './operations/docs/get-doc.js';
import { getPage } from './operations/docs/get-page.js';
import { insertBlock } from './operations/docs/insert-block.js';
import { listDocs } from './operations/docs/list-docs.js';
import { listPages } from './operations/docs/list-pages.js';
import { readPage } from './operations/docs/read-page.js';
import { reorderBlocks } from './operations/docs/reorder-blocks.js';
import { searchDocs } from './operations/docs/search-docs.js';
import { updateBlock } from './operations/docs/update-block.js';
import { updateDoc } from './operations/docs/update-doc.js';
import { updatePage } from './operations/docs/update-page.js';
import { writePage } from './operations/docs/write-page.js';
import { validateEntityCode } from './operations/entity-code/validate-entity-code.js';
import { attachFileToRecord } from './operations/files/attach-file-to-record.js';
import { downloadFile } from './operations/files/download-file.js';
import { downloadFilesZip } from './operations/files/download-files-zip.js';
import { listRecordFiles } from './operations/files/list-record-files.js';
import { moveAttachments } from './operations/files/move-attachments.js';
import { fetchItem } from './operations/find/fetch.js';
import { listActivity } from './operations/find/list-activity.js';
import { search } from './operations/find/search.js';
import { addFieldToForm } from './operations/forms/add-field-to-form.js';
import { createForm } from './operations/forms/create-form.js';
import { formKb } from './operations/forms/form-kb.js';
import { generateFormSchema } from './operations/forms/generate-form-schema.js';
import { getForm } from './operations/forms/get-form.js';
import { listFormFieldTypes } from './operations/forms/list-form-field-types.js';
import { listForms } from './operations/forms/list-forms.js';
import { submitForm } from './operations/forms/submit-form.js';
import { updateFormField } from './operations/forms/update-form-field.js';
import { updateForm } from './operations/forms/update-form.js';
import { validateFormSchema } from './operations/forms/validate-form-schema.js';
import { writeFormDraft } from './operations/forms/write-form-draft.js';
import { migrateEntitiesFromV1 } from './operations/migration/migrate-entities-from-v1.js';
import { migrateRecordsFromV1 } from './operations/migration/migrate-records-from-v1.js';
import { readV1Entities } from './operations/migration/read-v1-entities.js';
import { readV1EntityProps } from './operations/migration/read-v1-entity-props.js';
import { readV1Enum } from './operations/migration/read-v1-enum.js';
import { aggregateRecords } from './operations/records/aggregate-records.js';
import { copyRecord } from './operations/records/copy-record.js';
import { createRecord } from './operations/records/create-record.js';
import { deleteRecord } from './operations/records/delete-record.js';
import { describeEntity } from './operations/records/describe-entity.js';
import { getRecord } from './operations/records/get-record.js';
import { listEntities } from './operations/records/list-entities.js';
import { listTabularParts } from './operations/records/list-tabular-parts.js';
import { restoreRecord } from './operations/records/restore-record.js';
import { searchEntities } from './operations/records/search-entities.js';
import { searchRecords } from './operations/records/search-records.js';
import { updateRecord } from './operations/records/update-record.js';
import { validateSelect } from './operations/records/validate-select.js';
import { addEnumValues } from './operations/schema/add-enum-values.js';
import { addField } from './operations/schema/add-field.js';
import { addMenuItem } from './operations/schema/add-menu-item.js';
import { applySchema } from './operations/schema/as-code/apply-schema.js';
import { diffSchemas } from './operations/schema/as-code/diff-schemas.js';
import { exportSchema } from './operations/schema/as-code/export-schema.js';
import { createEntity } from './operations/schema/create-entity.js';
import { createTabularPart } from './operations/schema/create-tabular-part.js';
import { createWorkspace } from './operations/schema/create-workspace.js';
import { listFieldTypes } from './operations/schema/list-field-types.js';
import { setTitleField } from './operations/schema/set-title-field.js';
import { updateEntityOptions } from './operations/schema/update-entity-options.js';
import { updateField } from './operations/schema/update-field.js';
import { diagnostics } from './operations/session/diagnostics.js';
import { getMe } from './operations/session/get-me.js';
import { healthCheck } from './operations/session/health-check.js';
import { listChanges } from './operations/session/list-changes.js';
import { listTenants } from './operations/session/list-tenants.js';
import { login } from './operations/session/login.js';
import { logout } from './operations/session/logout.js';
import { undo } from './operations/session/undo.js';
import { useTenant } from './operations/session/use-tenant.js';
import { version } from './operations/session/version.js';
import { addComment } from './operations/tasks/add-comment.js';
import { attachFile } from './operations/tasks/attach-file.js';
import { closeTask } from './operations/tasks/close-task.js';
import { countTasks } from './operations/tasks/count-tasks.js';
import { createTask } from './operations/tasks/create-task.js';
import { createTasks } from './operations/tasks/create-tasks.js';
import { deleteComment } from './operations/tasks/delete-comment.js';
import { deleteTask } from './operations/tasks/delete-task.js';
import { getComments } from './operations/tasks/get-comments.js';
import { getTask } from './operations/tasks/get-task.js';
import { listStages } from './operations/tasks/list-stages.js';
import { listTaskTypes } from './operations/tasks/list-task-types.js';
import { listWorkflows } from './operations/tasks/list-workflows.js';
import { moveTask } from './operations/tasks/move-task.js';
import { myWork } from './operations/tasks/my-work.js';
import { searchTasks } from './operations/tasks/search-tasks.js';
import { searchUsers } from './operations/tasks/search-users.js';
import { updateComment } from './operations/tasks/update-comment.js';
import { updateTask } from './operations/tasks/update-task.js';
import { updateTasks } from './operations/tasks/update-tasks.js';

/** The one table. Tools, commands, the library's types and the reference all derive from it. */
export const CATALOG = [
  getMe,
  login,
  useTenant,
  listTenants,
  logout,
  healthCheck,
  diagnostics,
  version,
  listChanges,
  undo,
  search,
  fetchItem,
  listActivity,
  myWork,
  searchTasks,
  countTasks,
  getTask,
  createTask,
  createTasks,
  updateTask,
  updateTasks,
  deleteTask,
  moveTask,
  closeTask,
  addComment,
  updateComment,
  deleteComment,
  getComments,
  attachFile,
  listWorkflows,
  listStages,
  listTaskTypes,
  searchUsers,

  listEntities,
  searchEntities,
  describeEntity,
  listTabularParts,
  searchRecords,
  validateSelect,
  getRecord,
  aggregateRecords,
  createRecord,
  updateRecord,
  deleteRecord,
  restoreRecord,
  copyRecord,
  importRecords,
  exportRecords,
  updateRecords,
  deleteRecords,
  findDuplicates,
  mergeRecords,
  copyRecords,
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

  attachFileToRecord,
  listRecordFiles,
  downloadFile,
  downloadFilesZip,
  moveAttachments,

  createEntity,
  createTabularPart,
  addField,
  updateField,
  updateEntityOptions,
  setTitleField,
  addEnumValues,
  listFieldTypes,
  createWorkspace,
  addMenuItem,
  exportSchema,
  diffSchemas,
  applySchema,

  resolveCustomFields,
  addCustomField,
  addCustomFieldsBatch,
  linkCustomField,
  removeCustomField,
  restoreCustomField,
  applyCustomFields,

  migrateEntitiesFromV1,
  migrateRecordsFromV1,
  readV1Entities,
  readV1EntityProps,
  readV1Enum,

  listAutomations,
  getAutomation,
  listAutomationRuns,
  getAutomationRun,
  listAutomationNodeTypes,
  getAutomationNodeSchema,
  createAutomation,
  updateAutomation,
  deleteAutomation,
  publishAutomation,
  unpublishAutomation,

  listForms,
  getForm,
  createForm,
  updateForm,
  generateFormSchema,
  addFieldToForm,
  updateFormField,
  submitForm,
  listFormFieldTypes,
  formKb,
  validateFormSchema,
  writeFormDraft,

  validateEntityCode,
] as const;
