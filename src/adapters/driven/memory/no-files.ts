import { refusal } from '../../../domain/core/settings/policy.js';
import type { LocalFiles } from '../../../domain/ports/local-files.js';

const refuse = (): Promise<never> =>
  Promise.reject(refusal('A server that runs with --http neither reads nor saves files.'));

export const noFiles: LocalFiles = {
  isAbsent: true,
  open: refuse,
  readText: refuse,
  folder: refuse,
  save: refuse,
  saveZip: refuse,
};
