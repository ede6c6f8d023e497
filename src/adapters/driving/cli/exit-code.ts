import { ERROR_CODES, type Mender, type SuppaError } from '../../../domain/base/errors.js';

export const EXIT = { done: 0, notDone: 1, refusedUnsent: 2 } as const;

const BY_MENDER: Record<Mender, number> = {
  caller: EXIT.refusedUnsent,
  operator: EXIT.refusedUnsent,
  person: EXIT.notDone,
  data: EXIT.notDone,
  tenant: EXIT.notDone,
  network: EXIT.notDone,
  maintainer: EXIT.notDone,
};

export const exitCodeOf = (error: SuppaError): number => BY_MENDER[ERROR_CODES[error.code]];
