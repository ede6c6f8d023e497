import * as z from 'zod';

export interface Credential {
  /** Empty when there is only a refresh token so far. */
  accessToken: string;
  refreshToken?: string | undefined;
}

/** For an adapter to read back what it stored. */
export const credentialShape: z.ZodType<Credential> = z.object({
  accessToken: z.string(),
  refreshToken: z.string().optional(),
});

/** Keyed by a tenant's origin, so that a token can only be found for the host it belongs to. */
export interface CredentialStore {
  read(origin: string): Promise<Credential | undefined>;
  write(origin: string, credential: Credential): Promise<void>;
  remove(origin: string): Promise<void>;
}
