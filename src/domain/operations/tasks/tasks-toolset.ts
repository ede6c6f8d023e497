import { addComment } from './add-comment.js';
import { attachFile } from './attach-file.js';
import { closeTask } from './close-task.js';
import { copyTask } from './copy-task.js';
import { countTasks } from './count-tasks.js';
import { createTask } from './create-task.js';
import { createTasks } from './create-tasks.js';
import { deleteComment } from './delete-comment.js';
import { deleteTask } from './delete-task.js';
import { getComments } from './get-comments.js';
import { getTask } from './get-task.js';
import { listStages } from './list-stages.js';
import { listTaskTypes } from './list-task-types.js';
import { listWorkflows } from './list-workflows.js';
import { moveTask } from './move-task.js';
import { myWork } from './my-work.js';
import { searchTasks } from './search-tasks.js';
import { searchUsers } from './search-users.js';
import { updateComment } from './update-comment.js';
import { updateTask } from './update-task.js';
import { updateTasks } from './update-tasks.js';

export const TASKS_TOOLSET = [
  myWork,
  searchTasks,
  countTasks,
  getTask,
  createTask,
  createTasks,
  copyTask,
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
] as const;
