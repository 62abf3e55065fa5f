// Requests, repeated while they may still work.

import { pause, sleep } from "./backoff.js";
import { ThreeRowsError, unreachable } from "./errors.js";

const LONGEST_RETRY_AFTER = 10_000;

/**
 * @typedef {object} RequestParts
 * @property {Record<string, unknown>} [query]
 * @property {object} [body] Sent as JSON, unless it is a `Blob`.
 * @property {Record<string, string>} [headers]
 * @property {boolean} [anonymous] Leave the token out, since a stale one would be refused.
 * @property {boolean} [long] The answer may be slow to come.
 * @property {boolean} [streamed] Leave a successful answer's body to be read from `stream`.
 */

/**
 * @typedef {object} Answer
 * @property {number} status
 * @property {string} text
 * @property {number} retryAfter
 * @property {ThreeRowsError | null} error
 * @property {ReadableStream<Uint8Array> | null} [stream]
 */

/** Repeats do no harm, as commands and new tables carry ids. At worst one spends another use of a sign-up code. */
export class Http {
  #client;
  #retries;

  /**
   * @param {{url: string, token: string | null}} client
   * @param {number} timeout
   * @param {number} retries
   */
  constructor(client, timeout, retries) {
    this.#client = client;
    this.timeout = timeout;
    this.#retries = retries;
  }

  /**
   * @param {string} method
   * @param {string} path
   * @param {RequestParts} [parts]
   */
  async json(method, path, parts) {
    return parsed(await this.request(method, path, parts));
  }

  /**
   * @param {string} method
   * @param {string} path
   * @param {RequestParts} [parts]
   */
  async request(method, path, { query = {}, body, headers = {}, anonymous, long, streamed = false } = {}) {
    const url = new URL(this.#client.url + path);
    for (const [name, value] of Object.entries(query)) {
      if (value !== undefined && value !== null) url.searchParams.set(name, String(value));
    }
    const sent = new Headers(headers);
    if (this.#client.token && !anonymous) sent.set("Authorization", bearer(this.#client.token));
    if (body) sent.set("Content-Type", body instanceof Blob ? "application/octet-stream" : "application/json");
    const request = { method, headers: sent, body: body instanceof Blob ? body : body && JSON.stringify(body) };

    for (let attempt = 0; ; attempt++) {
      const answer = await ask(url, request, long ? 6 * this.timeout : this.timeout, streamed);
      if (!answer.error) return answer;
      if (!answer.error.retry || attempt >= this.#retries || answer.retryAfter > LONGEST_RETRY_AFTER) {
        throw answer.error;
      }
      await sleep(answer.retryAfter + pause(attempt));
    }
  }

  /**
   * The lines of a long answer, as they arrive. One that breaks off is not asked for again.
   * @param {string} path
   * @param {Record<string, unknown>} [query]
   */
  async *lines(path, query) {
    const reader = (await this.request("GET", path, { query, long: true, streamed: true })).stream?.getReader();
    if (!reader) return;
    const decoder = new TextDecoder();
    try {
      for (let rest = "", chunk; (chunk = await this.#read(reader));) {
        const lines = (rest + decoder.decode(chunk, { stream: true })).split("\n");
        rest = lines.pop() ?? "";
        yield* lines;
      }
    } finally {
      await reader.cancel().catch(() => {}); // It has failed already if the connection broke.
    }
  }

  /** @param {ReadableStreamDefaultReader<Uint8Array>} reader */
  async #read(reader) {
    let timer;
    /** @type {Promise<never>} */
    const silence = new Promise((_, reject) => (timer = setTimeout(reject, 6 * this.timeout)));
    try {
      return (await Promise.race([reader.read(), silence])).value;
    } catch (cause) {
      throw unreachable(this.#client.url, cause);
    } finally {
      clearTimeout(timer);
    }
  }
}

/**
 * Ask again for as long as `patience` lasts, if it may work next time.
 * @template T
 * @param {() => Promise<T>} request
 * @param {number} patience
 */
export async function patiently(request, patience) {
  const deadline = Date.now() + patience;
  for (let attempt = 0; ; attempt++) {
    try {
      return await request();
    } catch (error) {
      if (!(error instanceof ThreeRowsError && error.retry) || Date.now() >= deadline) throw error;
      await sleep(error.retryAfter + pause(attempt));
    }
  }
}

/** @param {string} token */
function bearer(token) {
  // The runtime's own complaint would quote the token.
  if (/^[ -~]+$/.test(token.trim())) return `Bearer ${token.trim()}`;
  throw new ThreeRowsError("unauthorized", "The token holds characters that no token has.", { reason: "unknown" });
}

/**
 * One attempt at a request. Never throws.
 * @param {URL} url
 * @param {RequestInit} request
 * @param {number} timeout
 * @param {boolean} streamed
 * @returns {Promise<Answer>}
 */
async function ask(url, request, timeout, streamed) {
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), timeout);
  try {
    const response = await fetch(url, { ...request, signal: late.signal });
    const { ok, status, headers } = response;
    if (ok && streamed) return { status, text: "", retryAfter: 0, error: null, stream: response.body };
    const text = await response.text();
    const retryAfter = 1000 * (Number(headers.get("Retry-After")) || 0);
    return { status, text, retryAfter, error: ok ? null : problem(status, text, retryAfter) };
  } catch (cause) {
    return { status: 0, text: "", retryAfter: 0, error: unreachable(url.origin, cause) };
  } finally {
    clearTimeout(timer);
  }
}

/**
 * @param {number} status
 * @param {string} text
 * @param {number} retryAfter
 */
function problem(status, text, retryAfter) {
  const { code, detail, retry, reason, until } = jsonOrNothing(text) ?? {};
  if (typeof code === "string") {
    return new ThreeRowsError(code, detail, { status, retry: retry === true, retryAfter, reason, until });
  }
  // Not the server's own answer: a proxy's, perhaps, while the server restarts.
  const passing = status >= 502 && status <= 504;
  const message = `The server answered with HTTP status ${status}.`;
  return new ThreeRowsError(passing ? "unreachable" : "bad_response", message, { status, retry: passing });
}

/** @param {Answer} answer */
export function parsed({ status, text }) {
  const body = jsonOrNothing(text);
  if (!body) throw new ThreeRowsError("bad_response", "The answer is not from a Three Rows server.", { status });
  return body;
}

/** @param {string} text */
export function jsonOrNothing(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** @param {string} table */
export function tablePath(table) {
  return `/v1/tables/${encodeURIComponent(table)}`;
}

/** @param {string} tournament */
export function tournamentPath(tournament) {
  return `/v1/tournaments/${encodeURIComponent(tournament)}`;
}
