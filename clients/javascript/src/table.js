// A live table.

import { completed } from "./commands.js";
import { ThreeRowsError, closed, hasCode } from "./errors.js";
import { Mirror } from "./mirror.js";
import { tablePath } from "./http.js";
import { Link, PATIENCE } from "./link.js";
import { Outbox } from "./outbox.js";
import { Stream } from "./stream.js";

/** @import * as Wire from "./types.js" */
/** @import { Client } from "./client.js" */
/** @import { Draft } from "./commands.js" */
/** @import { Channel, FollowOptions, StreamEvents, StreamUpdate } from "./mirror.js" */
/** @import { LinkOptions } from "./link.js" */

/** @typedef {FollowOptions & LinkOptions} ConnectOptions */
/** @typedef {StreamUpdate<Wire.View, Wire.Event>} TableUpdate */
/** @typedef {StreamEvents<Wire.View, Wire.Event>} TableEvents */

const NEVER_LATE = ["bad_request", "unauthorized", "not_found", "damaged", "bad_response", "closed"];

/**
 * The same for as long as one decision is yours to make, whatever the other seats do meanwhile.
 * @param {Wire.View | null} view
 */
const turnIn = (view) => JSON.stringify([view?.hand, view?.legal[0]]);

/**
 * A live table, from `Client.connect` or `Socket.follow`. It reconnects, resumes and resends by itself.
 * @extends {Stream<Wire.View, Wire.Event>}
 */
export class Table extends Stream {
  #mirror;
  #outbox;
  /** @type {Wire.View | null} The view that `turns` gave last, until a command answers it. */
  #asked = null;

  /**
   * @param {Client} client
   * @param {string} id
   * @param {typeof WebSocket} WebSocket
   * @param {ConnectOptions} options
   * @param {(mirror: Mirror<any, any>) => Channel} [connect] By default, by a socket of its own.
   */
  constructor(client, id, WebSocket, options, connect) {
    connect ??= (mirror) => new Link(client, `${tablePath(id)}/socket`, WebSocket, options, mirror);
    /** @type {Mirror<Wire.View, Wire.Event>} */
    const mirror = new Mirror(options, connect, options.detail);
    super(id, mirror);
    this.#mirror = mirror;
    this.#outbox = mirror.sender = new Outbox(client, id, mirror, options.patience ?? PATIENCE);
  }

  /** The view each time that you are to move, and again after a refusal, until the table ends. */
  async *turns() {
    const changes = () => this.#mirror.changes + this.#outbox.refusals;
    for (let offered = -1; ;) {
      const isNewTurn = () => changes() !== offered && this.#outbox.idle;
      const view = await this.waitFor((view) => view.status === "ended" || (view.legal.length && isNewTurn()));
      if (view.status === "ended") return;
      offered = changes();
      yield (this.#asked = view);
    }
  }

  /**
   * Answer the view that `turns` gave.
   * @param {Draft} move
   * @returns {Promise<boolean>} False if that turn has passed, as after a resignation or a timeout.
   */
  async move(move) {
    const asked = this.#asked ?? this.view ?? (await this.waitFor());
    try {
      await this.send(completed(move, asked.hand));
      return true;
    } catch (error) {
      const isRefusal = error instanceof ThreeRowsError && !error.retry && !NEVER_LATE.includes(error.code);
      if (isRefusal && turnIn(this.view) !== turnIn(asked)) return false;
      throw error;
    }
  }

  /**
   * Resolves once the command is stored and `view` shows it. While disconnected it waits its turn.
   * @param {Draft} command
   * @returns {Promise<number>} The `seq` of the last event that it caused.
   */
  async send(command) {
    // A move needs the view for its `hand`. Until there is one, every command waits here, which keeps their order.
    while (!this.view && this.state !== "closed") await this.#mirror.change();
    if (this.state === "closed") throw this.error ?? closed();
    this.#asked = null;
    return this.#outbox.send(completed(command, this.view?.hand ?? 0));
  }

  /** @param {number} [seat] By default the lowest free one. */
  join(seat) {
    return this.send({ type: "join", seat });
  }

  leave() {
    return this.send({ type: "leave" });
  }

  resign() {
    return this.send({ type: "resign" });
  }

  /**
   * @param {Wire.BotLevel} level
   * @param {number} [seat]
   */
  addBot(level, seat) {
    return this.send({ type: "add_bot", level, seat });
  }

  /**
   * Turn down an invitation.
   * @param {Wire.DeclineReason} [reason] The host is told it.
   * @param {number} [limit]
   */
  decline(reason, limit) {
    return this.send({ type: "decline", reason, limit });
  }

  /** As the host, end the table before play. */
  cancel() {
    return this.send({ type: "cancel" });
  }

  /**
   * As the host, free a seat before play.
   * @param {number} seat
   */
  remove(seat) {
    return this.send({ type: "remove", seat });
  }

  /** Offer a rematch, unless this seat already has. Resolves to the new table's id: connect to it and `join`. */
  async rematch() {
    try {
      await this.send({ type: "rematch" });
    } catch (error) {
      if (!(hasCode(error, "wrong_status") && this.view?.rematch)) throw error;
    }
    return /** @type {string} */ ((await this.waitFor((view) => view.rematch)).rematch);
  }
}
