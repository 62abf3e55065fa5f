// The SDK's one exception.

/**
 * @typedef {object} ErrorDetails
 * @property {number | null} [status]
 * @property {boolean} [retry]
 * @property {number} [retryAfter]
 * @property {string | null} [reason]
 * @property {number | null} [until]
 * @property {unknown} [cause]
 */

/** Anything that did not work. `code` is the server's, or `unreachable`, `bad_response`, `closed` or `tampered`. */
export class ThreeRowsError extends Error {
  /**
   * @param {string} code
   * @param {string} message The cause, in words a player could read.
   * @param {ErrorDetails} [details]
   */
  constructor(
    code,
    message,
    { status = null, retry = false, retryAfter = 0, reason = null, until = null, cause } = {},
  ) {
    super(message, { cause });
    this.name = "ThreeRowsError";
    this.code = code;
    /** The HTTP status, if there was one. */
    this.status = status;
    /** Whether the same request may work later. */
    this.retry = retry;
    /** How long the server asked you to wait; 0 if it did not say. */
    this.retryAfter = retryAfter;
    /** With status 401: `missing`, `unknown`, `deleted` or `banned`. */
    this.reason = reason;
    /** When a ban ends, if ever. */
    this.until = until;
  }
}

/**
 * @param {string} url
 * @param {unknown} [cause]
 */
export function unreachable(url, cause) {
  return new ThreeRowsError("unreachable", `Cannot reach ${url}.`, { retry: true, cause });
}

export function closed() {
  return new ThreeRowsError("closed", "The connection is closed.");
}

/**
 * @param {unknown} error
 * @param {string[]} codes
 */
export function hasCode(error, ...codes) {
  return error instanceof ThreeRowsError && codes.includes(error.code);
}
