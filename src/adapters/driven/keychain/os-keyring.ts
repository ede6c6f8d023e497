import { AsyncEntry } from '@napi-rs/keyring';

export function osEntry(service: string, account: string): AsyncEntry {
  // Left to choose, it falls back on headless Linux to a store that forgets at the next reboot.
  return new AsyncEntry(service, account, { linux: { store: 'secret-service' } });
}
