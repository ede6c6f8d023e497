import { UI_EXTENSION } from './card.js';

/** What a host has said that it can do. */
export interface Abilities {
  showsCards: boolean;
  /** It puts a form before its user. */
  asks: boolean;
}

interface Capabilities {
  extensions?: object | undefined;
  elicitation?: { form?: unknown; url?: unknown } | undefined;
}

export function abilitiesOf({ extensions = {}, elicitation }: Capabilities = {}): Abilities {
  return {
    showsCards: UI_EXTENSION in extensions,
    // A host that names no mode has forms.
    asks: elicitation !== undefined && (elicitation.form !== undefined || !elicitation.url),
  };
}
