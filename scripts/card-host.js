// The host's side of MCP Apps, by the protocol's own SDK. show-card.js bundles it into a page.
/* global document */
import { AppBridge, PostMessageTransport } from '@modelcontextprotocol/ext-apps/app-bridge';

let page;

globalThis.showCard = async ({ html = page, input, result, capabilities, hostContext }) => {
  page = html;
  const frame = Object.assign(document.createElement('iframe'), {
    sandbox: 'allow-scripts',
    style: 'display: block; width: 100%; border: 0',
  });
  document.documentElement.style.colorScheme = hostContext.theme;
  document.body.style.margin = 0;
  document.body.replaceChildren(frame);
  const bridge = new AppBridge(null, { name: 'host', version: '1' }, capabilities, { hostContext });
  bridge.oncalltool = (params) => globalThis.callTool(params);
  bridge.onupdatemodelcontext = (params) => globalThis.tellModel(params).then(() => ({}));
  bridge.onsizechange = ({ height }) => (frame.height = height);
  globalThis.bridge = bridge;
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  await new Promise((resolve) => {
    bridge.oninitialized = resolve;
    frame.srcdoc = html;
  });
  await bridge.sendToolInput({ arguments: input });
  await bridge.sendToolResult(result);
};
