import type { Hono } from 'hono';
import type { SandboxEnv } from '../http/env.js';
import { Refusal } from '../refusal.js';

// Everything in this file is assumed. Previews and PDFs are stand-ins, the same for every file.

const PIXEL = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==',
  'base64',
);
const BLANK_PDF = Buffer.from(
  '%PDF-1.1\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n' +
    '3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]>>endobj\ntrailer<</Root 1 0 R>>\n%%EOF\n',
);

export function addDownloadRoutes(app: Hono<SandboxEnv>): void {
  app.get('/api/core/files/:variant{download|preview|pdf}/:id{[0-9]+}', (c) => {
    const { tenant } = c.var.session;
    const id = Number(c.req.param('id'));
    const [file, original] = [tenant.table('Files').getLive(id), tenant.fileContents.get(id)];
    if (!file || !original) throw new Refusal(404, `File ${id} not found`);
    const variant = c.req.param('variant');
    const [type, content] =
      variant === 'download'
        ? [String(file.mimeType), original]
        : variant === 'pdf'
          ? ['application/pdf', BLANK_PDF]
          : ['image/png', PIXEL];
    const body = new ReadableStream<Uint8Array>({
      start(controller) {
        controller.enqueue(content);
        controller.close();
      },
    });
    return c.body(body, 200, { 'Content-Type': type, 'Content-Length': String(content.length) });
  });
}
