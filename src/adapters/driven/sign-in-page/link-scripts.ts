import { inlineScript } from './parts/markup.js';

/** Leaves nothing in the address but the language, and no form for a reload to send again. */
const CLEAR_ADDRESS = `
  const isChosen = new URLSearchParams(location.search).has('lang');
  history.replaceState(null, '', isChosen ? '/?lang=' + document.documentElement.lang : '/');`;

/** The tab remembers the link for a reload. A cookie would go to every port of localhost. */
export const FORM_SCRIPT = inlineScript(`${CLEAR_ADDRESS}
  const ended = document.getElementById('ended');

  // The command may have exited, and the browser would then show only a connection error.
  addEventListener('submit', async (event) => {
    event.preventDefault();
    const form = event.target;
    form.querySelector('[role=status]').textContent = ended.dataset.checking;
    const reply = await fetch('/alive').catch(() => undefined);
    if (reply?.status === 204) return form.submit();
    document.body.replaceChildren(ended.content);
    const heading = document.querySelector('div:last-child h1');
    document.title = heading.textContent;
    heading.focus();
  }, { capture: true });

  sessionStorage.setItem('suppa-sign-in', ended.dataset.link);`);

export const MESSAGE_SCRIPT = inlineScript(CLEAR_ADDRESS);

export const RESUME_SCRIPT = inlineScript(`${CLEAR_ADDRESS}
  const link = sessionStorage.getItem('suppa-sign-in');
  if (link) location.replace(link);`);
