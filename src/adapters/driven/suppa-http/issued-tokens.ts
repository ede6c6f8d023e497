import { DateTime } from 'luxon';
import * as z from 'zod';
import type { Credential } from '../../../domain/ports/credential-store.js';

// One odd part must not spoil the rest: the reply may hold the only copy of a refresh token.
const token = z
  .string()
  .regex(/^[!-~]+$/)
  .optional()
  .catch(undefined);

/** A time with no offset is in UTC, whatever this machine's zone. */
const expiry = z
  .string()
  .transform(
    (text) => DateTime.fromISO(text.replace(' ', 'T'), { zone: 'utc' }).toISO() ?? undefined,
  )
  .optional()
  .catch(undefined);

const dated = z.object({ token, expiredAt: expiry }).optional().catch(undefined);

const bodyShape = z.object({
  access: dated,
  refresh: dated,
  accessToken: token,
  access_token: token,
  refreshToken: token,
  refresh_token: token,
});

/** Not by a cookie library, which would decode a value that must go back just as it came. */
function cookieValue(setCookie: string[], name: string): string | undefined {
  return setCookie
    .filter((line) => line.startsWith(`${name}=`))
    .map((line) =>
      token.parse(
        line
          .slice(name.length + 1)
          .split(';')[0]
          ?.trim(),
      ),
    )
    .findLast((value) => value !== undefined);
}

/** The reply to a sign-in or a renewal, whose tokens may be in its body or in its cookies. */
export function issuedTokens(setCookie: string[]): z.ZodType<Credential> {
  return bodyShape.catch({}).transform(({ access, refresh, ...flat }, context): Credential => {
    const accessToken =
      access?.token ??
      flat.accessToken ??
      flat.access_token ??
      cookieValue(setCookie, 'accessToken');
    const refreshToken =
      refresh?.token ??
      flat.refreshToken ??
      flat.refresh_token ??
      cookieValue(setCookie, 'refreshToken');
    if (accessToken === undefined) {
      context.addIssue('no access token in the body or in a cookie');
      return z.NEVER;
    }
    return {
      accessToken,
      refreshToken,
      expiresAt: access?.expiredAt,
      refreshExpiresAt: refresh?.expiredAt,
    };
  });
}
