import * as z from 'zod';

export interface Credential {
  /** Empty when there is only a refresh token so far. */
  accessToken: string;
  refreshToken?: string | undefined;
  /** When the tenant said that each token runs out, in ISO 8601. */
  expiresAt?: string | undefined;
  refreshExpiresAt?: string | undefined;
}

/** A token is still good without its expiry, so a damaged one is passed over. */
const expiry = z.iso.datetime({ offset: true }).optional().catch(undefined);

/** For an adapter to read back what it stored. */
export const credentialShape: z.ZodType<Credential> = z.object({
  accessToken: z.string(),
  refreshToken: z.string().optional(),
  expiresAt: expiry,
  refreshExpiresAt: expiry,
});

/** Keyed by a tenant's origin, so that a token can only be found for the host it belongs to. */
export interface CredentialStore {
  read(origin: string): Promise<Credential | undefined>;
  write(origin: string, credential: Credential): Promise<void>;
  remove(origin: string): Promise<void>;
}
