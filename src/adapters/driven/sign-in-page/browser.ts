import open from 'open';

/** A machine may have no browser, which is why the link is always shown as well. */
export async function openBrowser(url: string): Promise<void> {
  (await open(url)).on('error', () => undefined);
}
