/**
 * Runs in the browser. Google wants the page's whole address as the referrer, so the link's secret
 * leaves the address before anything is fetched from there.
 */
export const PAGE_SCRIPT = `
  history.replaceState(null, '', '/');

  const form = document.getElementById('google');
  const notice = document.getElementById('no-button');
  const report = (loaded) => {
    notice.hidden = loaded;
    const body = new URLSearchParams({ state: form.elements.state.value, loaded });
    fetch('/button', { method: 'POST', body }).catch(() => {});
  };
  const signIn = ({ credential }) => {
    form.elements.token.value = credential;
    form.submit();
  };
  const draw = () => {
    const { id } = google.accounts;
    id.initialize({ client_id: form.dataset.client, callback: signIn, ux_mode: 'popup', auto_select: false });
    id.renderButton(document.getElementById('button'), { type: 'standard', size: 'large', text: 'signin_with' });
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
  script.src = form.dataset.script;
  document.head.append(script);`;
