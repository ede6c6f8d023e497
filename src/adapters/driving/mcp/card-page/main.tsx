import { App, applyDocumentTheme, applyHostStyleVariables } from '@modelcontextprotocol/ext-apps';
import { render } from 'preact';
import { Card } from './card.js';
import { hostOf } from './host.js';
import { localeOf, LocaleContext } from './locale.js';
import { readReply, type Reply } from './reply.js';

const app = new App({ name: 'suppa-card', version: '2' }, { availableDisplayModes: ['inline'] });
const call: { input?: Record<string, unknown>; reply?: Reply } = {};
const host = hostOf(app);

function draw(): void {
  const { theme, styles, locale: hostLocale } = app.getHostContext() ?? {};
  const { input, reply } = call;
  const locale = localeOf(hostLocale, reply?.facts);
  if (theme) applyDocumentTheme(theme);
  if (styles?.variables) applyHostStyleVariables(styles.variables);
  document.documentElement.lang = locale.language;
  render(
    <LocaleContext.Provider value={locale}>
      {reply && <Card input={input} reply={reply} host={host} />}
    </LocaleContext.Provider>,
    document.body,
  );
}

function show(reply: Reply): void {
  call.reply = reply;
  draw();
}

app.addEventListener('toolinput', (params) => {
  call.input = params.arguments ?? {};
  draw();
});
app.addEventListener('toolresult', (result) => {
  const reply = readReply(result);
  // The card of the call that became the job shows its result.
  if (reply.facts?.isJobsAnswer) return;
  show(reply);
  if (reply.facts?.kind === 'running' && host.canCall())
    host.awaitJob(reply).then(show, () => undefined);
});
app.addEventListener('hostcontextchanged', draw);
void app.connect().then(draw);
