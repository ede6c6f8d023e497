import { createAutomation } from './automations/create-automation.js';
import { deleteAutomation } from './automations/delete-automation.js';
import { getAutomationNodeSchema } from './automations/get-automation-node-schema.js';
import { getAutomationRun } from './automations/get-automation-run.js';
import { getAutomation } from './automations/get-automation.js';
import { listAutomationNodeTypes } from './automations/list-automation-node-types.js';
import { listAutomationRuns } from './automations/list-automation-runs.js';
import { listAutomations } from './automations/list-automations.js';
import { publishAutomation } from './automations/publish-automation.js';
import { unpublishAutomation } from './automations/unpublish-automation.js';
import { updateAutomation } from './automations/update-automation.js';
import { addEnumValues } from './builder/add-enum-values.js';
import { addField } from './builder/add-field.js';
import { addMenuItem } from './builder/add-menu-item.js';
import { createEntity } from './builder/create-entity.js';
import { createTabularPart } from './builder/create-tabular-part.js';
import { createWorkspace } from './builder/create-workspace.js';
import { listFieldTypes } from './builder/list-field-types.js';
import { setTitleField } from './builder/set-title-field.js';
import { updateEntityOptions } from './builder/update-entity-options.js';
import { updateField } from './builder/update-field.js';
import { deleteRecords } from './bulk/delete-records.js';
import { exportRecords } from './bulk/export-records.js';
import { importRecords } from './bulk/import-records.js';
import { updateRecords } from './bulk/update-records.js';
import { addCustomField } from './custom-fields/add-custom-field.js';
import { addCustomFieldsBatch } from './custom-fields/add-custom-fields-batch.js';
import { applyCustomFields } from './custom-fields/apply-custom-fields.js';
import { linkCustomField } from './custom-fields/link-custom-field.js';
import { removeCustomField } from './custom-fields/remove-custom-field.js';
import { resolveCustomFields } from './custom-fields/resolve-custom-fields.js';
import { restoreCustomField } from './custom-fields/restore-custom-field.js';
import { createBlocks } from './docs/create-blocks.js';
import { createDoc } from './docs/create-doc.js';
import { createPage } from './docs/create-page.js';
import { deleteBlock } from './docs/delete-block.js';
import { deleteDoc } from './docs/delete-doc.js';
import { deletePage } from './docs/delete-page.js';
import { getBlocks } from './docs/get-blocks.js';
import { getDoc } from './docs/get-doc.js';
import { getPage } from './docs/get-page.js';
import { insertBlock } from './docs/insert-block.js';
import { listDocs } from './docs/list-docs.js';
import { listPages } from './docs/list-pages.js';
import { readPage } from './docs/read-page.js';
import { reorderBlocks } from './docs/reorder-blocks.js';
import { searchDocs } from './docs/search-docs.js';
import { updateBlock } from './docs/update-block.js';
import { updateDoc } from './docs/update-doc.js';
import { updatePage } from './docs/update-page.js';
import { writePage } from './docs/write-page.js';
import { validateEntityCode } from './entity-code/validate-entity-code.js';
import { attachFileToRecord } from './files/attach-file-to-record.js';
import { downloadFile } from './files/download-file.js';
import { downloadFilesZip } from './files/download-files-zip.js';
import { listRecordFiles } from './files/list-record-files.js';
import { moveAttachments } from './files/move-attachments.js';
import { addFieldToForm } from './forms/add-field-to-form.js';
import { createForm } from './forms/create-form.js';
import { formKb } from './forms/form-kb.js';
import { generateFormSchema } from './forms/generate-form-schema.js';
import { getForm } from './forms/get-form.js';
import { listFormFieldTypes } from './forms/list-form-field-types.js';
import { listForms } from './forms/list-forms.js';
import { submitForm } from './forms/submit-form.js';
import { updateFormField } from './forms/update-form-field.js';
import { updateForm } from './forms/update-form.js';
import { validateFormSchema } from './forms/validate-form-schema.js';
import { writeFormDraft } from './forms/write-form-draft.js';
import { migrateEntitiesFromV1 } from './migration/migrate-entities-from-v1.js';
import { readV1Entities } from './migration/read-v1-entities.js';
import { readV1EntityProps } from './migration/read-v1-entity-props.js';
import { readV1Enum } from './migration/read-v1-enum.js';
import { aggregateRecords } from './records/aggregate-records.js';
import { copyRecord } from './records/copy-record.js';
import { createRecord } from './records/create-record.js';
import { deleteRecord } from './records/delete-record.js';
import { describeEntity } from './records/describe-entity.js';
import { getRecord } from './records/get-record.js';
import { listEntities } from './records/list-entities.js';
import { listTabularParts } from './records/list-tabular-parts.js';
import { restoreRecord } from './records/restore-record.js';
import { searchEntities } from './records/search-entities.js';
import { searchRecords } from './records/search-records.js';
import { updateRecord } from './records/update-record.js';
import { validateSelect } from './records/validate-select.js';
import { applySchema } from './schema-code/apply-schema.js';
import { diffSchemas } from './schema-code/diff-schemas.js';
import { exportSchema } from './schema-code/export-schema.js';
import { diagnostics } from './session/diagnostics.js';
import { getMe } from './session/get-me.js';
import { healthCheck } from './session/health-check.js';
import { listTenants } from './session/list-tenants.js';
import { login } from './session/login.js';
import { logout } from './session/logout.js';
import { useTenant } from './session/use-tenant.js';
import { version } from './session/version.js';
import { addComment } from './tasks/add-comment.js';
import { attachFile } from './tasks/attach-file.js';
import { closeTask } from './tasks/close-task.js';
import { countTasks } from './tasks/count-tasks.js';
import { createTask } from './tasks/create-task.js';
import { deleteTask } from './tasks/delete-task.js';
import { getComments } from './tasks/get-comments.js';
import { getTask } from './tasks/get-task.js';
import { listStages } from './tasks/list-stages.js';
import { listTaskTypes } from './tasks/list-task-types.js';
import { listWorkflows } from './tasks/list-workflows.js';
import { moveTask } from './tasks/move-task.js';
import { myWork } from './tasks/my-work.js';
import { searchTasks } from './tasks/search-tasks.js';
import { searchUsers } from './tasks/search-users.js';
import { updateTask } from './tasks/update-task.js';
import { listChanges } from './undo/list-changes.js';
import { undo } from './undo/undo.js';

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
  myWork,
  searchTasks,
  countTasks,
  getTask,
  createTask,
  updateTask,
  deleteTask,
  moveTask,
  closeTask,
  addComment,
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
