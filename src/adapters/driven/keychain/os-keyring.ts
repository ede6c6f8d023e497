import { AsyncEntry } from '@napi-rs/keyring';

export const osEntry = (service: string, account: string): AsyncEntry =>
  new AsyncEntry(service, account);
