import { SuppaError } from '../../../domain/base/errors.js';

export const refusal = (message: string): SuppaError =>
  new SuppaError('conflict', message, 'Nothing was written. Mend that, and run it again.');
