import { Document, Packer } from 'docx';
import { htmlToContent } from 'docx/html';

const TABLES = `table { border-collapse: collapse; width: 100% }
  th, td { border: 1px solid #bfbfbf; padding: 2pt 5pt }
  th { background: #f2f2f2; text-align: left }`;

/** In half-points and in twentieths of a point, as Word counts. */
const BODY = { run: { font: 'Calibri', size: 22 }, paragraph: { spacing: { after: 80 } } };
const HEADING = { paragraph: { keepNext: true, spacing: { before: 240, after: 80 } } };

export function writeDocx(html: string): Promise<Uint8Array> {
  const children = htmlToContent(html, { stylesheet: TABLES });
  const document = new Document({
    creator: 'suppa-mcp-2',
    lastModifiedBy: 'suppa-mcp-2',
    styles: {
      default: { document: BODY, heading1: HEADING, heading2: HEADING, heading3: HEADING },
    },
    sections: [{ children }],
  });
  return Packer.toBuffer(document);
}
