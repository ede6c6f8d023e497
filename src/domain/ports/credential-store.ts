export interface Credential {
  accessToken: string;
  refreshToken?: string | undefined;
}

/** Keyed by a tenant's origin, so that a token can only be found for the host it belongs to. */
export interface CredentialStore {
  read(origin: string): Promise<Credential | undefined>;
  write(origin: string, credential: Credential): Promise<void>;
  remove(origin: string): Promise<void>;
}
