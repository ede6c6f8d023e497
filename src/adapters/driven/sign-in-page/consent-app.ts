import type { HttpBindings } from '@hono/node-server';
import { Hono, type Context } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import * as z from 'zod';
import { readPaste } from '../../../domain/core/session/pasted-tokens.js';
import { ACCESSES, lesserOf, type Consent, type Owner } from '../../../domain/ports/consent.js';
import type { Credential } from '../../../domain/ports/credential-store.js';
import type { Logger } from '../../../domain/ports/logger.js';
import {
  awayPage,
  CONSENT_SCRIPT,
  overPage,
  questionStep,
  signInStep,
  type ConsentSite,
} from './consent-pages.js';
import { chosenLanguage, detectLanguage, languageOf } from './parts/language.js';
import { pageHeaders } from './parts/page-headers.js';
import { problemOf, readProblem, type Problem } from './parts/problem.js';

const MAX_FORM_BYTES = 64 * 1024;

const form = z.object({
  step: z.enum(['google', 'paste', 'allow', 'deny', 'sign-out']).optional().catch(undefined),
  token: z.string().catch(''),
  access: z.enum(ACCESSES).catch('read'),
  person: z.string().optional().catch(''),
});

type Env = { Bindings: HttpBindings };

export interface ConsentParts extends ConsentSite {
  open: (connection: HttpBindings) => Promise<Consent | undefined>;
  /** Fails unless the tenant takes the token. */
  ownerOf: (accessToken: string) => Promise<Owner>;
  exchangeGoogleToken: (idToken: string, clientId: string) => Promise<Credential>;
  logger: Logger;
}

async function signIn(
  parts: ConsentParts,
  consent: Consent,
  way: Problem['way'],
  token: string,
): Promise<Problem | undefined> {
  const paste = way === 'paste' ? readPaste(token) : undefined;
  if (paste?.fault) return { way, cause: paste.fault };
  try {
    const credential = paste ?? (await parts.exchangeGoogleToken(token, parts.button.clientId));
    const isLetIn = await consent.signIn(credential, await parts.ownerOf(credential.accessToken));
    return isLetIn ? undefined : { way, cause: 'blocked' };
  } catch (error) {
    return problemOf(error, way);
  }
}

/** A person signs in to Suppa, and then says what a host may do in their name. */
export function consentApp(parts: ConsentParts): Hono<Env> {
  const addressOf = (c: Context<Env>): string => c.req.path + chosenLanguage(c);
  const over = (c: Context<Env>): Response | Promise<Response> =>
    c.html(overPage(languageOf(c)), 410);

  async function show(c: Context<Env>): Promise<Response> {
    const consent = await parts.open(c.env);
    if (!consent) return over(c);
    const problem = readProblem(consent.remark);
    const view = { ...parts, consent, problem, language: languageOf(c), action: addressOf(c) };
    const { signedIn } = consent;
    const page = signedIn
      ? questionStep(view, signedIn, form.parse(c.req.query()).access)
      : signInStep(view);
    return c.html(page, problem ? 400 : 200);
  }

  /** Every form leads to a redirect, so that Back and Reload never send one again. */
  async function take(c: Context<Env>, unread?: Problem): Promise<Response> {
    const consent = await parts.open(c.env);
    if (!consent) return over(c);
    const { step, token, access, person } = form.parse(
      unread ? {} : await c.req.parseBody().catch(() => ({})),
    );
    if (step === 'deny') return c.redirect(await consent.deny(), 303);
    let problem = unread;
    if (step === 'allow') {
      const back = await consent.allow(
        lesserOf(access, lesserOf(parts.mostAccess, consent.asksFor)),
        person,
      );
      if (back !== undefined) return c.redirect(back, 303);
      problem = { way: 'google', cause: 'another-person' };
    }
    if (step === 'sign-out') await consent.signOut();
    if (step === 'google' || step === 'paste') problem = await signIn(parts, consent, step, token);
    if (problem ?? consent.remark) await consent.leaveRemark(problem && JSON.stringify(problem));
    return c.redirect(addressOf(c), 303);
  }

  const app = new Hono<Env>();
  app
    .use(pageHeaders(parts.button, [CONSENT_SCRIPT], { leadsToHost: true }), detectLanguage())
    .use(async (c, next) => {
      c.header('Cache-Control', 'no-store');
      await next();
    })
    .get('/:id', (c) => show(c))
    .post(
      '/:id',
      bodyLimit({
        maxSize: MAX_FORM_BYTES,
        onError: (c: Context<Env>) => take(c, { way: 'paste', cause: 'too-long' }),
      }),
      (c) => take(c),
    )
    .onError((error, c) => {
      parts.logger.log('error', `Consent: ${error.message}`);
      return c.html(awayPage(languageOf(c)), 503);
    });
  return app;
}
