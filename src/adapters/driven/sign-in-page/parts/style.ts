export const STYLE = `
  :root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif;
    --page: #fff; --text: #1b1f24; --faint: #565e69; --line: #7d8590; --link: #1a5fd0;
    --bad: #c62828; --good: #1a7f37 }
  @media (prefers-color-scheme: dark) {
    :root { --page: #15181c; --text: #e8eaed; --faint: #a9b1bb; --link: #8ab4f8;
      --bad: #f28b82; --good: #6dd58c }
  }
  body { max-width: 36rem; margin: clamp(.75rem, 4vw, 3rem) auto; padding: 0 1rem;
    background: var(--page); color: var(--text); overflow-wrap: anywhere }
  header { display: flex; justify-content: space-between; align-items: center; color: var(--faint) }
  header a, summary { padding: .4rem 0 }
  h1 { font-size: clamp(1.4rem, 5vw, 1.8rem); line-height: 1.25; margin: 1rem 0 }
  h1:focus-visible { outline: 0 }
  h1.good::before { content: '✓ ' / ''; color: var(--good) }
  h2 { font-size: 1.1rem; margin: 1.5rem 0 .5rem; padding-top: 1.25rem; border-top: 1px solid #8884 }
  a { color: var(--link) }
  code { white-space: nowrap }
  ol { padding-left: 1.5rem }
  label { font-weight: 600 }
  input { box-sizing: border-box; width: 100%; margin-top: .3rem; padding: .6rem; font: inherit;
    border: 1px solid var(--line); border-radius: .4rem; background: none; color: inherit;
    scroll-margin: 12rem }
  input[aria-invalid=true] { border-color: var(--bad) }
  .button { display: inline-block; padding: .65rem 1.2rem; border: 1px solid transparent;
    border-radius: .4rem; background: #1a5fd0; color: #fff; font: inherit; text-decoration: none;
    cursor: pointer }
  :focus-visible { outline: 3px solid var(--link); outline-offset: 2px }
  /* Google's frame gets a white box around it in any other scheme. */
  #button { min-height: 44px; color-scheme: light }
  .hint, details { font-size: .875rem; color: var(--faint) }
  .hint { margin: .4rem 0 1rem }
  summary { width: fit-content; cursor: pointer }
  [role=status]:not(:empty) { margin-left: .75rem; color: var(--faint) }
  .problem { margin: 1rem 0; padding: .6rem .8rem; border-left: 4px solid var(--bad);
    background: #c6282818 }
  .caution { padding: .6rem .8rem; border-left: 4px solid #d4a017; background: #d4a01718 }
  .button.quiet { border-color: var(--line); background: none; color: inherit }
  .buttons { display: flex; flex-wrap: wrap; gap: .6rem }
  fieldset { margin: 1rem 0; padding: 0; border: 0 }
  legend { padding: 0 }
  .choice { display: flex; gap: .7rem; padding: .5rem 0; cursor: pointer }
  .choice input { flex: none; width: 1.2rem; height: 1.2rem; margin: .15rem 0 0 }
  .choice .hint { display: block; margin: 0; font-weight: 400 }
  .problem p { margin: .2rem 0 }
  .translation:not(:target), .translation:target ~ div { display: none }`;
