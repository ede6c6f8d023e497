import { html, raw } from 'hono/html';

type Markup = ReturnType<typeof html>;

const STYLE = `
  :root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
  main { max-width: 34rem; margin: 3rem auto; padding: 0 1rem; overflow-wrap: anywhere }
  h2 { font-size: 1.1rem; margin-top: 2.5rem }
  .button { display: inline-block; padding: .6rem 1.2rem; border: 0; border-radius: .4rem;
    background: #1a5fd0; color: #fff; font: inherit; text-decoration: none; cursor: pointer }
  input { box-sizing: border-box; width: 100%; margin: .3rem 0 .8rem; padding: .6rem; font: inherit }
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

export interface SignInView {
  origin: string;
  providerUrl: string;
  state: string;
  problem?: string;
}

export function signInPage({ origin, providerUrl, state, problem }: SignInView): Markup {
  return page(
    `Sign in to ${new URL(origin).host}`,
    html`${problem && html`<p role="alert">${problem}</p>`}
      <p>
        This lets suppa-mcp-2 on this computer act as you there. Your AI agent never sees the token.
      </p>
      <p><a class="button" href="${providerUrl}">Sign in with Google</a></p>
      <h2>If that does not bring you back here, copy your token</h2>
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
