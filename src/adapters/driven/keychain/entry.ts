export interface Entry {
  getPassword(signal: AbortSignal): Promise<string | null>;
  setPassword(secret: string, signal: AbortSignal): Promise<void>;
  deleteCredential(signal: AbortSignal): Promise<boolean>;
}
