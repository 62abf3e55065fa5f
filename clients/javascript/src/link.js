// A socket, kept up: connecting, the heartbeat, the server's time, and starting again after a loss.

import { pause } from "./backoff.js";
import { ThreeRowsError, unreachable } from "./errors.js";
import { jsonOrNothing } from "./http.js";

/** @import { Client } from "./client.js" */

/** @typedef {"connecting" | "open" | "reconnecting" | "closed"} ConnectionState */

/**
 * @typedef {object} LinkOptions
 * @property {number} [heartbeat] Silence before a ping, and then before the socket counts as lost (10,000).
 * @property {number} [patience] How long to keep trying: ten minutes, or five seconds if it never connected.
 */

/**
 * @typedef {object} LinkListener
 * @property {() => object} hello What a new socket says first, beside the token.
 * @property {(frame: any) => void} received
 * @property {() => void} lost Another socket will follow.
 * @property {(error: ThreeRowsError) => void} failed None will.
 */

export const PATIENCE = 600_000;
const FIRST_PATIENCE = 5_000;

/** One socket after another, to one address. */
export class Link {
  #client;
  #path;
  #WebSocket;
  #heartbeat;
  #patience;
  #listener;
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {string | null} The token that this socket said hello with. */
  #token = null;
  /** @type {ConnectionState} */
  #state = "connecting";
  #clockOffset = 0;
  /** @type {number | null} */
  #pingedAt = null;
  #failures = 0;
  #lostAt = Date.now();
  /** @type {ReturnType<typeof setTimeout> | undefined} The heartbeat, or the pause before the next socket. */
  #timer;

  /**
   * @param {Client} client
   * @param {string} path
   * @param {typeof WebSocket} WebSocket
   * @param {LinkOptions} options
   * @param {LinkListener} listener
   */
  constructor(client, path, WebSocket, { heartbeat = 10_000, patience }, listener) {
    this.#client = client;
    this.#path = path;
    this.#WebSocket = WebSocket;
    this.#heartbeat = heartbeat;
    this.#patience = patience;
    this.#listener = listener;
    this.#open();
  }

  get hasOldToken() {
    return this.#socket !== null && this.#token !== this.#client.token;
  }

  now() {
    return Date.now() + this.#clockOffset;
  }

  /** @param {object} frame */
  write(frame) {
    this.#socket?.send(JSON.stringify(frame));
  }

  /** Ask for the server's time. Silence after this means that the socket is lost. */
  ping() {
    this.#pingedAt = Date.now();
    this.write({ type: "ping" });
    this.#after(this.#heartbeat, () => this.#lost());
  }

  /** Start a new socket now. */
  reconnect() {
    if (this.#state === "closed") return;
    this.#drop();
    this.#open();
    this.#listener.lost();
  }

  /** Give up this socket, and start another after the usual pause. */
  restart() {
    this.#lost();
  }

  close() {
    this.#drop();
    this.#state = "closed";
  }

  #open() {
    const socket = new this.#WebSocket(this.#client.url.replace(/^http/, "ws") + this.#path);
    const token = this.#client.token;
    this.#socket = socket;
    this.#token = token;
    socket.onopen = () => this.write({ type: "hello", token: token || undefined, ...this.#listener.hello() });
    socket.onmessage = ({ data }) => this.#receive(data);
    socket.onclose = ({ code, reason }) => this.#lost(code, reason);
    // Node reports a refused connection with no `close`. Where one follows, it has the code, so let it go first.
    socket.onerror = () => this.#after(50, () => this.#lost());
    this.#after(this.#heartbeat, () => this.#lost());
  }

  #drop() {
    clearTimeout(this.#timer);
    if (this.#state === "open") [this.#state, this.#lostAt] = ["reconnecting", Date.now()];
    const socket = this.#socket;
    this.#socket = this.#pingedAt = null;
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.onerror = () => {}; // The `ws` package throws an error that nobody listens for.
    socket.close();
  }

  #lost(code = 1006, reason = "") {
    if (code === 4404) return this.#fail(new ThreeRowsError("not_found", reason || "There is no such table."));
    if (code === 4400) return this.#fail(new ThreeRowsError("bad_request", reason || "The hello was refused."));
    if (code === 4401 && !this.hasOldToken) {
      return this.#fail(new ThreeRowsError("unauthorized", reason || "The token is not valid."));
    }
    this.#drop();
    if (Date.now() - this.#lostAt > (this.#patience ?? (this.#state === "connecting" ? FIRST_PATIENCE : PATIENCE))) {
      const refusal = reason && new ThreeRowsError("unreachable", reason, { retry: true });
      return this.#fail(refusal || unreachable(this.#client.url));
    }
    this.#after(pause(this.#failures++), () => this.#open());
    this.#listener.lost();
  }

  /** @param {ThreeRowsError} error */
  #fail(error) {
    this.close();
    this.#listener.failed(error);
  }

  /** @param {string} text */
  #receive(text) {
    const frame = jsonOrNothing(text);
    if (!frame) return this.#lost();
    this.#after(this.#heartbeat, () => this.ping());
    if (frame.type === "welcome" || frame.type === "ready") this.#state = "open";
    if (frame.type !== "pong") return this.#listener.received(frame);
    if (this.#pingedAt !== null) this.#clockOffset = Math.round(frame.now - (this.#pingedAt + Date.now()) / 2);
    this.#pingedAt = null;
    // Only now is the socket known to work both ways: one that is welcomed and then dropped keeps backing off.
    this.#failures = 0;
  }

  /**
   * @param {number} delay
   * @param {() => void} action Replaces the action that was due.
   */
  #after(delay, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, delay);
  }
}
