import { parentPort, workerData } from 'node:worker_threads';
import * as z from 'zod';
import { messageOf } from '../../../domain/base/errors.js';
import { decodeText } from '../../../domain/base/text/decode.js';
import { clip } from '../../../domain/base/text/quote.js';
import type {
  DocumentFormat,
  DocumentText,
  NamedBytes,
  TemplateFacts,
  TemplateScope,
} from '../../../domain/ports/documents.js';
import { OfficeFile } from './office-file.js';
import type { Template } from './template.js';

export interface Tasks {
  read: { file: NamedBytes; format: DocumentFormat };
  shrink: { file: NamedBytes };
  scans: { file: NamedBytes; pages: number[] };
  examine: { file: NamedBytes };
  fill: { file: NamedBytes; scopes: TemplateScope[] };
  compose: { file: { name: string }; html: string };
}

export interface Results {
  read: DocumentText;
  shrink: Uint8Array;
  scans: (Uint8Array | undefined)[];
  examine: TemplateFacts;
  fill: Uint8Array[];
  compose: Uint8Array;
}

export type Task = keyof Tasks;

async function readOffice(bytes: Uint8Array): Promise<DocumentText> {
  const file = new OfficeFile(bytes);
  if (file.kind === 'word') return (await import('./read-docx.js')).readDocx(file);
  if (file.kind === 'ppt') return (await import('./read-pptx.js')).readPptx(file);
  throw new Error('it is a ZIP archive, and no DOCX or PPTX file');
}

async function templateIn(bytes: Uint8Array): Promise<Template> {
  const file = new OfficeFile(bytes);
  if (file.kind === 'word') return (await import('./docx-template.js')).docxTemplate(bytes, file);
  if (file.kind === 'xl') return (await import('./xlsx-template.js')).xlsxTemplate(file);
  throw new Error('a template is a DOCX or an XLSX file');
}

/** Each format's library loads when a file of that format is met. */
const TASKS: { [Name in Task]: (given: Tasks[Name]) => Promise<Results[Name]> } = {
  async read({ file: { bytes }, format }) {
    if (format === 'pdf') return (await import('./read-pdf.js')).readPdf(bytes);
    return format === 'html' ? (await import('./read-html.js')).readHtml(bytes) : readOffice(bytes);
  },
  shrink: async ({ file }) => (await import('./pictures.js')).shrinkPicture(file.bytes),
  scans: async ({ file, pages }) => (await import('./read-pdf.js')).scansOf(file.bytes, pages),
  async examine({ file: { bytes } }) {
    const texts = Object.entries(new OfficeFile(bytes).parts).filter(([part]) =>
      /document\.xml$|sharedStrings|worksheets\/[^/]+$/.test(part),
    );
    const isUkrainian = texts.some(([part, xml]) =>
      /[іїєґ]|&#11(08|10|11);/.test(decodeText(xml, part)),
    );
    return { placeholders: (await templateIn(bytes)).placeholders, isUkrainian };
  },
  fill: async ({ file, scopes }) => scopes.map((await templateIn(file.bytes)).fill),
  compose: async ({ html }) => (await import('./write-docx.js')).writeDocx(html),
};

const perform = <Name extends Task>({
  task,
  given,
}: {
  task: Name;
  given: Tasks[Name];
}): Promise<Results[Name]> => TASKS[task](given);

/** Only the thread that starts this one can have written it. */
const request = z.custom<Parameters<typeof perform>[0]>().parse(workerData);

parentPort?.postMessage(
  await perform(request).then(
    (result) => ({ result }),
    (error: unknown) => ({ failure: clip(messageOf(error), 500) }),
  ),
);
