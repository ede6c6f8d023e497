import { inlineScript } from './markup.js';

/** Draws Google's button, and sends its form with the ID token that the button gives. */
export const GOOGLE_SCRIPT = inlineScript(`
  const form = document.getElementById('google');
  const button = document.getElementById('button');
  const locale = document.documentElement.lang;
  const report = (loaded) => {
    document.getElementById('no-button').hidden = loaded;
    for (const part of [button, document.getElementById('google-help')]) part.hidden = !loaded;
    if (!form.dataset.report) return;
    const body = new URLSearchParams(new FormData(form));
    body.set('loaded', loaded);
    fetch(form.dataset.report, { method: 'POST', body }).catch(() => {});
  };
  const signIn = ({ credential }) => {
    form.elements.token.value = credential;
    form.requestSubmit();
  };
  const draw = () => {
    const { id } = google.accounts;
    button.hidden = false;
    id.initialize({ client_id: form.dataset.client, callback: signIn, ux_mode: 'popup', auto_select: false });
    id.renderButton(button, { type: 'standard', size: 'large', text: 'signin_with', locale });
  };

  // A firewall may leave the request hanging, which raises no error.
  const timeout = setTimeout(report, 10000, false);
  const script = document.createElement('script');
  script.onload = script.onerror = () => {
    clearTimeout(timeout);
    try {
      draw();
      report(true);
    } catch {
      report(false);
    }
  };
  script.src = form.dataset.script + '?hl=' + locale;
  document.head.append(script);`);
