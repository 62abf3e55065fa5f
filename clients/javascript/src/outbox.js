// A table's commands on their way: in order, and each until it is answered.

import { pause } from "./backoff.js";
import { ThreeRowsError, closed } from "./errors.js";
import { checkEvents, keepEntropy, seeCommitment } from "./receipts.js";

/** @import * as Wire from "./types.js" */
/** @import { Client } from "./client.js" */
/** @import { Mirror } from "./mirror.js" */

/**
 * @typedef {object} Waiting
 * @property {Wire.Command} command
 * @property {(seq: number) => void} resolve
 * @property {(error: unknown) => void} reject
 * @property {number} refusals
 * @property {number} refusedAt
 */

const MAX_WAITING_COMMANDS = 256;

/** Only the first command is on the wire, so one that must be sent again cannot be overtaken. */
export class Outbox {
  /** Counts the commands that failed for good. */
  refusals = 0;
  #client;
  #table;
  #mirror;
  #patience;
  /** @type {Waiting[]} */
  #waiting = [];
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #resendTimer;
  #fetchingCommitment = false;

  /**
   * @param {Client} client
   * @param {string} table
   * @param {Mirror<Wire.View, Wire.Event>} mirror
   * @param {number} patience
   */
  constructor(client, table, mirror, patience) {
    this.#client = client;
    this.#table = table;
    this.#mirror = mirror;
    this.#patience = patience;
  }

  get idle() {
    return !this.#waiting.length;
  }

  /**
   * @param {Wire.Command} command
   * @returns {Promise<number>}
   */
  send(command) {
    return new Promise((resolve, reject) => {
      if (this.#waiting.length >= MAX_WAITING_COMMANDS) {
        throw new ThreeRowsError("rate_limited", "Too many commands are waiting to be sent.", { retry: true });
      }
      this.#waiting.push({ command, resolve, reject, refusals: 0, refusedAt: 0 });
      if (this.#mirror.channel.hasOldToken) this.#mirror.channel.reconnect();
      else if (this.#waiting.length === 1) this.#transmit();
    });
  }

  opened() {
    this.#transmit();
  }

  /**
   * @param {string} id
   * @param {number} seq
   */
  acknowledged(id, seq) {
    const first = this.#waiting[0];
    if (first?.command.id !== id) return;
    try {
      if (first.command.type === "join") this.#checkJoin(first.command);
      first.resolve(seq);
    } catch (error) {
      first.reject(error);
    }
    this.#next();
  }

  /** @param {Wire.ErrorFrame} frame */
  refused({ id, code, message, retry }) {
    // An error without an id is about a frame that the server could not read.
    if (id === null || id === this.#waiting[0]?.command.id) this.#fail(new ThreeRowsError(code, message, { retry }));
  }

  ended() {
    clearTimeout(this.#resendTimer);
    for (const { reject } of this.#waiting.splice(0)) reject(this.#mirror.error ?? closed());
  }

  #transmit() {
    clearTimeout(this.#resendTimer);
    const first = this.#waiting[0];
    if (!first || this.#mirror.state !== "open" || this.#fetchingCommitment) return;
    if (first.command.type !== "join" || this.#client.receipts.has(this.#table)) {
      return this.#mirror.channel.write(first.command);
    }
    this.#fetchingCommitment = true;
    seeCommitment(this.#client, this.#table, this.#mirror.events)
      .finally(() => (this.#fetchingCommitment = false))
      .then(
        () => this.#transmit(),
        (error) => this.#fail(error),
      );
  }

  /** @param {Wire.Join} join */
  #checkJoin(join) {
    const { view, events } = this.#mirror;
    if (view) keepEntropy(this.#client.receipts, view, join);
    const receipt = this.#client.receipts.get(this.#table);
    if (receipt && view?.seat !== null) checkEvents(receipt, events, false);
  }

  /** @param {ThreeRowsError} error */
  #fail(error) {
    const first = this.#waiting[0];
    if (!first) return;
    first.refusedAt ||= Date.now();
    if (error.retry && Date.now() - first.refusedAt <= this.#patience) {
      clearTimeout(this.#resendTimer);
      this.#resendTimer = setTimeout(() => this.#transmit(), pause(first.refusals++));
      return;
    }
    first.reject(error);
    this.refusals++;
    this.#next();
  }

  #next() {
    this.#waiting.shift();
    this.#transmit();
    this.#mirror.wake();
  }
}
