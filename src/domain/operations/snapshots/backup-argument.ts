import { someText } from '../../core/call/argument-types.js';

export const backupArgument = someText
  .max(4096)
  .meta({ listedOn: 'local', description: "A backup's id or folder, or latest" });
