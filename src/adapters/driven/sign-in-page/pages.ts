import { html, raw } from 'hono/html';
import { buttonMissing, inWords, originRefused, type Advice } from './advice.js';
import type { GoogleButton } from './google-button.js';

type Markup = ReturnType<typeof html>;

const STYLE = `
  :root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
  main { max-width: 34rem; margin: 3rem auto; padding: 0 1rem; overflow-wrap: anywhere }
  h2 { font-size: 1.1rem; margin-top: 2.5rem }
  .button { display: inline-block; padding: .6rem 1.2rem; border: 0; border-radius: .4rem;
    background: #1a5fd0; color: #fff; font: inherit; text-decoration: none; cursor: pointer }
  input { box-sizing: border-box; width: 100%; margin: .3rem 0 .8rem; padding: .6rem; font: inherit }
  #button { min-height: 44px; color-scheme: light }
  .hint { font-size: .875rem; opacity: .8 }
  [role=alert] { padding: .8rem; border-left: 4px solid #c62828; background: #c6282822 }`;

function page(title: string, content: Markup): Markup {
  return html`<!doctype html>
    <html lang="en">
      <meta charset="utf-8" />
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <title>${title}</title>
      <style>
        ${raw(STYLE)}
      </style>
      <main>
        <h1>${title}</h1>
        ${content}
      </main>
    </html>`;
}

export const messagePage = (title: string, text: string): Markup =>
  page(title, html`<p>${text}</p>`);

/** What the page offers before pasting, or why it offers nothing. */
export type FirstWay =
  { button: GoogleButton; pageOrigin: string } | { link: string } | { obstacle: Advice };

function firstWay(way: FirstWay, state: string): Markup {
  if ('obstacle' in way) return html`<p role="alert">${inWords(way.obstacle)}</p>`;
  if ('link' in way)
    return html`<p><a class="button" href="${way.link}">Sign in with Google</a></p>`;
  const { button, pageOrigin } = way;
  return html`<div id="button"></div>
    <form
      id="google"
      method="post"
      action="/google"
      data-script="${button.base}client"
      data-client="${button.clientId}"
    >
      <input type="hidden" name="state" value="${state}" />
      <input type="hidden" name="token" />
    </form>
    <p id="no-button" role="alert" hidden>${inWords(buttonMissing(button))}</p>
    <noscript
      ><p role="alert">Google's button needs JavaScript. Pasting a token does not.</p></noscript
    >
    <p class="hint">${originRefused(pageOrigin)}</p>
    <script src="/page.js"></script>`;
}

export interface SignInView {
  origin: string;
  way: FirstWay;
  state: string;
  problem?: string;
}

export function signInPage({ origin, way, state, problem }: SignInView): Markup {
  return page(
    `Sign in to ${new URL(origin).host}`,
    html`${problem && html`<p role="alert">${problem}</p>`}
      <p>
        This lets suppa-mcp-2 on this computer act as you there. Your AI agent never sees the token.
      </p>
      ${firstWay(way, state)}
      <h2>Or paste your token</h2>
      <ol>
        <li>
          Open <a href="${origin}" target="_blank" rel="noreferrer">${origin}</a> and sign in as
          usual.
        </li>
        <li>
          Press F12 there (on a Mac, ⌥⌘I), and open <b>Application</b> (in Firefox and Safari,
          <b>Storage</b>).
        </li>
        <li>Under <b>Cookies</b>, copy the value of <code>accessToken</code>.</li>
      </ol>
      <form method="post" action="/token">
        <input type="hidden" name="state" value="${state}" />
        <label
          >Paste it here <input type="password" name="token" autocomplete="off" required
        /></label>
        <button class="button">Save the token</button>
      </form>`,
  );
}
