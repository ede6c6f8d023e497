// The host's side of MCP Apps, by the protocol's own SDK. The test bundles it into a page.
/* global document */
import { AppBridge, PostMessageTransport } from '@modelcontextprotocol/ext-apps/app-bridge';

globalThis.showCard = async (html, result, theme) => {
  const frame = Object.assign(document.createElement('iframe'), {
    sandbox: 'allow-scripts',
    style: 'width: 100%; border: 0',
  });
  document.documentElement.style.colorScheme = theme;
  document.body.replaceChildren(frame);
  const bridge = new AppBridge(
    null,
    { name: 'test', version: '1' },
    {},
    { hostContext: { theme } },
  );
  bridge.oninitialized = () => bridge.sendToolResult(result);
  bridge.onsizechange = ({ height }) => (frame.height = height);
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = html;
};
