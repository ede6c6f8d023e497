import type { JsonObject } from './json.js';

/** Every kind of notice, with what it says. */
export const NOTICE_CODES = {
  change: 'A change was written. `data` has `change_id` and `can_undo`',
  not_applied: 'Nothing was written, and the text says how to go on',
  running: 'The call goes on as a job. `data` has its `job_id`',
  repeated: 'The same change was made before. `data` has its `change_id`',
  more_rows: 'The answer is not all that there is. `data` may have `next_offset`',
  trimmed: 'Values were cut to fit the size of an answer',
  empty: 'Why nothing was found',
  left_out: 'Something was not read, searched, checked or written',
  interpreted: 'How a name, a date or a file was understood',
  assumed: 'The call rested on something that the vendor does not document',
  loss: 'What a change drops, rounds or hides',
  risk: 'What a change may break, or what else it concerns',
  no_undo: 'What `undo` cannot take back',
  hint: 'Anything else that helps with the next call',
  note: 'A plain text from your own operation or a plugin',
} as const;

export type NoticeCode = keyof typeof NOTICE_CODES;

/** What a caller is told beside an answer. A program reads `code` and `data`, and never `text`. */
export type Notice = {
  code: NoticeCode;
  text: string;
  /** Only such a notice is in SUPPA_LANG, and only such a one is shown on a card. */
  isForPerson: boolean;
  data?: JsonObject | undefined;
};

/** A notice whose language is yet to be chosen. */
export type Wording = Notice & { uk?: string };

/** A plugin may give plain text. */
export type Remark = Wording | string;

export const forAgent = (code: NoticeCode, text: string, data?: JsonObject): Notice => ({
  code,
  text,
  isForPerson: false,
  ...(data && { data }),
});

export const forPerson = (
  code: NoticeCode,
  en: string,
  uk: string,
  data?: JsonObject,
): Wording => ({ ...forAgent(code, en, data), isForPerson: true, uk });

export function noticeOf(remark: Remark, language: string): Notice {
  if (typeof remark === 'string') return forAgent('note', remark);
  const { uk, ...notice } = remark;
  return language === 'uk' && uk !== undefined ? { ...notice, text: uk } : notice;
}

/** A warning is for the person, even if it came as plain text. */
export const warningOf = (remark: Remark, language: string): Notice => ({
  ...noticeOf(remark, language),
  isForPerson: true,
});

/** The notices of one call, each text once. */
export class Notices {
  private readonly byText = new Map<string, Notice>();

  constructor(private readonly language: string) {}

  readonly add = (remark: Remark): void => {
    const notice = noticeOf(remark, this.language);
    this.byText.set(notice.text, notice);
  };

  get all(): Notice[] {
    return [...this.byText.values()];
  }
}
