export class ReplyTooLarge extends Error {}

/** No tunnel was opened, so nothing reached the other end. */
export class ProxyFailure extends Error {
  constructor(
    message: string,
    readonly passing = false,
  ) {
    super(message);
  }
}
