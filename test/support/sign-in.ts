/** Sends the sign-in page's form, as a browser would. */
export async function paste(link, token, state = new URL(link).searchParams.get('state')) {
  const body = new URLSearchParams({ state, token });
  const reply = await fetch(new URL('/token', link), { method: 'POST', body });
  return { status: reply.status, page: await reply.text() };
}

export const jwt = (claims) =>
  `e30.${Buffer.from(JSON.stringify(claims)).toString('base64url')}.sig`;
