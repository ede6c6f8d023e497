import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Notice } from '../../../../domain/base/notices.js';
import { useLocale } from './locale.js';

interface SwitchProps<Key> {
  label: string;
  options: [Key, string][];
  chosen: Key;
  choose: (key: Key) => void;
}

export function Switch<Key extends string>(props: SwitchProps<Key>): VNode | null {
  const { label, options, chosen, choose } = props;
  if (options.length < 2) return null;
  return (
    <div class="switch" role="group" aria-label={label}>
      {options.map(([key, name]) => (
        <button type="button" aria-pressed={key === chosen} onClick={() => choose(key)}>
          {name}
        </button>
      ))}
    </div>
  );
}

interface FoldedProps<Item> {
  items: Item[];
  most: number;
  children: (shown: Item[]) => ComponentChildren;
}

/** A card stands in a conversation, so a long list shows only its start until asked. */
export function Folded<Item>({ items, most, children }: FoldedProps<Item>): VNode {
  const { words } = useLocale();
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      {children(isOpen ? items : items.slice(0, most))}
      {items.length > most && (
        <button type="button" class="more" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {isOpen ? words.showFewer : words.showAll(items.length)}
        </button>
      )}
    </>
  );
}

export function Notices({ notices = [] }: { notices: Notice[] | undefined }): VNode {
  return (
    <>
      {notices
        .filter(({ isForPerson }) => isForPerson)
        .map(({ text }) => (
          <p class="quiet">{text}</p>
        ))}
    </>
  );
}
