import { forPerson, type Wording } from '../notices.js';
import { clip, listSome } from './quote.js';

const HEADINGS = {
  code: {
    en: 'Not made a link, since such an address can run code',
    uk: 'Не стане посиланням, бо така адреса може виконати код',
  },
  markup: { en: 'HTML that is left out', uk: 'HTML, який буде пропущено' },
  comment: { en: 'HTML comments that are left out', uk: 'Коментарі HTML, які буде пропущено' },
  title: {
    en: 'Titles of links and pictures that are left out',
    uk: 'Підказки посилань і зображень, які буде пропущено',
  },
  definition: {
    en: 'Link definitions that nothing uses are left out',
    uk: 'Невикористані визначення посилань буде пропущено',
  },
  fence: {
    en: "Words after a code block's language are left out",
    uk: 'Слова після мови блоку коду буде пропущено',
  },
  block: {
    en: 'A link to a block works only as a paragraph of its own, so only its text is written',
    uk: 'Посилання на блок працює лише як окремий абзац, тож буде записано тільки його текст',
  },
  picture: {
    en: 'Pictures that are files on a disk are not in the page, and only their captions are written',
    uk: 'Зображень, які є файлами на диску, на сторінці не буде: запишуться лише їхні підписи',
  },
  alert: {
    en: 'A page has one kind of callout, so the kind is written as its first word',
    uk: 'Сторінка має один вид виноски, тож вид буде записано її першим словом',
  },
  frontMatter: {
    en: 'A page has no front matter, so it is written as a code block',
    uk: 'Сторінка не має заголовка YAML, тож його буде записано як блок коду',
  },
};

/** What a text holds and its stored form does not, gathered so that each kind makes one note. */
export class Losses {
  private readonly found = new Map<Record<'en' | 'uk', string>, Set<string>>();

  add(kind: keyof typeof HEADINGS, source: string): void {
    const sources = this.found.get(HEADINGS[kind]) ?? new Set();
    sources.add(`“${clip(source.trim().replace(/\s+/g, ' '), 200)}”`);
    this.found.set(HEADINGS[kind], sources);
  }

  /** `field` names where they are. Without `withSources`, as for the many cells of a file, only the kinds are said. */
  notices(field?: string, withSources = true): Wording[] {
    const place = field === undefined ? '' : `${field}: `;
    return [...this.found].map(([{ en, uk }, sources]) => {
      const listed = withSources ? `: ${listSome([...sources])}.` : undefined;
      return forPerson(
        'loss',
        place + en + (listed ?? ', in some cells.'),
        place + uk + (listed ?? ', у деяких клітинках.'),
      );
    });
  }
}
