// Plays a host in a browser's tab, for the tests of the cards and for their picture.
import { build } from 'esbuild';

/** What a client declares, to be told of the cards. */
export const SHOWS_CARDS = {
  extensions: { 'io.modelcontextprotocol/ui': { mimeTypes: ['text/html;profile=mcp-app'] } },
};

const CAPABILITIES = { serverTools: {}, updateModelContext: { text: {} } };

/** Gives a function that calls a tool as the model would, and shows the tool's card in the tab. */
export async function hostIn(page) {
  const { outputFiles } = await build({
    entryPoints: ['scripts/card-host.js'],
    bundle: true,
    write: false,
  });
  let shown, sentHtml;
  await page.addScriptTag({ content: outputFiles[0].text });
  await page.exposeFunction('callTool', (params) => shown.callTool(params));
  await page.exposeFunction('tellModel', ({ content }) => (shown.told = content[0].text));

  // With `stored`, the card is drawn from an earlier result, as in a conversation that is opened again.
  return async (client, name, input, { capabilities = CAPABILITIES, stored, ...context } = {}) => {
    const { tools } = await client.listTools();
    const uiOf = (wanted) => tools.find((tool) => tool.name === wanted)._meta?.ui ?? {};
    const { contents } = await client.readResource({ uri: uiOf(name).resourceUri });
    const result = stored ?? (await client.callTool({ name, arguments: input }));
    const calls = [];
    shown = {
      card: page.frameLocator('iframe'),
      result,
      /** The calls that the card has made. */
      calls,
      /** What it last told the model. */
      told: undefined,
      callTool(params) {
        if (uiOf(params.name).visibility?.includes('app') === false)
          throw new Error(`${params.name} is not for a card to call.`);
        calls.push({ name: params.name, ...params.arguments });
        return client.callTool({ name: params.name, arguments: params.arguments });
      },
    };
    const hostContext = { theme: 'light', ...context };
    // The tab keeps the card's page, which is most of a megabyte.
    const html = contents[0].text === sentHtml ? undefined : (sentHtml = contents[0].text);
    // As one text, which Playwright passes much faster than a tree of values.
    await page.evaluate(
      (given) => globalThis.showCard(JSON.parse(given)),
      JSON.stringify({ html, input, result, capabilities, hostContext }),
    );
    return shown;
  };
}

/** The frame follows the card's height a moment later. */
export async function pictureOf(page, path) {
  const height = await page
    .frameLocator('iframe')
    .locator('main')
    .evaluate((main) => Math.ceil(main.getBoundingClientRect().height));
  await page.locator(`iframe[height="${height}"]`).screenshot({ path });
}
