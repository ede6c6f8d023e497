import { clip, listSome } from './quote.js';

const HEADINGS = {
  code: 'Not made a link, since such an address can run code',
  markup: 'HTML that is left out',
  comment: 'HTML comments that are left out',
  title: 'Titles of links and pictures that are left out',
  definition: 'Link definitions that nothing uses are left out',
  fence: "Words after a code block's language are left out",
  block: 'A link to a block works only as a paragraph of its own, so only its text is written',
  alert: 'A page has one kind of callout, so the kind is written as its first word',
  frontMatter: 'A page has no front matter, so it is written as a code block',
};

/** What a text holds and its stored form does not, gathered so that each kind makes one note. */
export class Losses {
  private readonly found = new Map<string, Set<string>>();

  add(kind: keyof typeof HEADINGS, source: string): void {
    const sources = this.found.get(HEADINGS[kind]) ?? new Set();
    sources.add(`“${clip(source.trim().replace(/\s+/g, ' '), 200)}”`);
    this.found.set(HEADINGS[kind], sources);
  }

  get kinds(): string[] {
    return [...this.found.keys()];
  }

  get notes(): string[] {
    return [...this.found].map(([heading, sources]) => `${heading}: ${listSome([...sources])}.`);
  }
}
