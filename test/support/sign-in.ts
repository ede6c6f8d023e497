async function submit(path, link, token, state = new URL(link).searchParams.get('state')) {
  const body = new URLSearchParams({ state, token });
  const reply = await fetch(new URL(path, link), { method: 'POST', body });
  return { status: reply.status, page: await reply.text() };
}

/** Sends the sign-in page's form, as a browser would. */
export const paste = (link, token, state = undefined) => submit('/token', link, token, state);

/** Sends what the page sends once Google has given it an ID token. */
export const handIn = (link, token, state = undefined) => submit('/google', link, token, state);

/** An ID token from the sandbox's stand-in for Google. */
export async function googleToken(sandboxUrl, clientId, user = 1) {
  const reply = await fetch(`${sandboxUrl}/sandbox/gsi/token?client_id=${clientId}&user=${user}`);
  return (await reply.json()).credential;
}

export const jwt = (claims) =>
  `e30.${Buffer.from(JSON.stringify(claims)).toString('base64url')}.sig`;
