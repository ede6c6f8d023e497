import * as z from 'zod';
import { hasCode, toSuppaError } from '../../base/errors.js';
import { isNewer } from '../../base/text/versions.js';
import type { HistoryContext } from '../../core/call/call-context.js';
import { upgradeAdvice } from '../../core/session/outdated.js';
import type { Session, TokenReport } from '../../core/session/session.js';
import { assertTokenFits, notSignedIn } from '../../core/session/token-facts.js';
import type { Tenant } from '../../ports/tenant-registry.js';

export type Finding = {
  check: 'settings' | 'store' | 'token' | 'reachability' | 'version' | 'sign-in';
  status: 'ok' | 'warning' | 'failed';
  detail: string;
  /** What to do about it. */
  next?: string;
};

export const deepArgument = z.boolean().optional().describe('false: contact no tenant');

export const nothingFailed = (findings: Finding[]): boolean =>
  findings.every(({ status }) => status !== 'failed');

function failed(check: Finding['check'], error: unknown): Finding {
  if (hasCode(error, 'cancelled')) throw error;
  const { message: detail, next } = toSuppaError(error);
  return { check, status: 'failed', detail, next };
}

function tokenFinding(token: TokenReport | undefined, tenant: Tenant, now: Date): Finding {
  if (!token) return failed('token', notSignedIn(tenant.origin));
  try {
    assertTokenFits(token, tenant.origin);
  } catch (error) {
    return failed('token', error);
  }
  const { kind, source, expiresAt, renewsUntil } = token;
  const renews = token.renews && (renewsUntil === undefined || renewsUntil > now);
  const isExpired = expiresAt !== undefined && expiresAt <= now;
  const detail = [
    kind === 'user' ? "A person's token" : 'An integrator key (it sees no tasks or projects)',
    `from the ${source}`,
    expiresAt && `${isExpired ? 'expired' : 'expires'} ${expiresAt.toISOString()}`,
    token.renews && (renews ? 'renewed automatically' : 'too old to be renewed'),
  ].filter(Boolean);
  const finding = { check: 'token', detail: `${detail.join(', ')}.` } as const;
  if (!isExpired || renews) return { ...finding, status: 'ok' };
  const next =
    source === 'store' ? 'Call login.' : 'Renew SUPPA_API_KEY, or unset it and call login.';
  return { ...finding, status: 'failed', next };
}

async function reachability(session: Session, tenant: Tenant, hasToken: boolean): Promise<Finding> {
  const check = 'reachability';
  try {
    const api = await session.connect(tenant);
    await (hasToken ? api.schema.listEntities() : api.entrance.knock());
    const detail = `${tenant.origin} answers${hasToken ? ', and takes the token' : ''}.`;
    return { check, status: 'ok', detail };
  } catch (error) {
    return failed(check, error);
  }
}

/** A host that a caller merely named is not contacted: its name alone could carry data out. */
async function mayKnock(session: Session, tenant: Tenant): Promise<boolean> {
  const { tenant: current, by } = await session.choose();
  if (current.origin === tenant.origin && by !== 'use_tenant') return true;
  return (await session.tenants.registry.read()).tenants.some(
    ({ origin }) => origin === tenant.origin,
  );
}

export async function examineTenant(
  { session, calendar }: HistoryContext,
  tenant: Tenant,
  deep: boolean,
): Promise<Finding[]> {
  const findings: Finding[] = [];
  let token: TokenReport | undefined;
  try {
    token = await session.tokenOf(tenant);
    const detail = session.hasEnvironmentKey(tenant)
      ? 'Not needed: the token comes from the environment.'
      : `The ${session.installation.facts.credential_store ?? ''} store can be read.`;
    findings.push(
      { check: 'store', status: 'ok', detail },
      tokenFinding(token, tenant, calendar.now),
    );
  } catch (error) {
    findings.push(failed('store', error));
  }
  if (deep && (token || (await mayKnock(session, tenant)))) {
    findings.push(await reachability(session, tenant, nothingFailed(findings)));
  }
  return findings;
}

/** So that a pass is not taken for more than it is. */
export const NOT_DEEP =
  'No tenant was contacted, so whether it answers and takes the token is unknown.';

export async function examineSignIn({ signInPage }: Session): Promise<Finding[]> {
  const outlooks = await signInPage.examine();
  return outlooks.map((outlook) => ({ check: 'sign-in', ...outlook }));
}

export async function examineInstallation({ installation, releases }: Session): Promise<Finding[]> {
  const { name, version, doubts } = installation;
  const latest = await releases.lastKnown();
  const settings = doubts.map((doubt): Finding => ({
    check: 'settings',
    status: 'warning',
    ...doubt,
  }));
  if (settings.length === 0)
    settings.push({ check: 'settings', status: 'ok', detail: 'All are valid.' });
  const release: Finding =
    latest !== undefined && isNewer(latest, version)
      ? {
          check: 'version',
          status: 'warning',
          detail: `${latest} is out.`,
          next: upgradeAdvice(name),
        }
      : { check: 'version', status: 'ok', detail: `No release after ${version} is known.` };
  return [...settings, release];
}
