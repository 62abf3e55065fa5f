// One socket for many tables and tournaments.

import { pause } from "./backoff.js";
import { Emitter } from "./emitter.js";
import { ThreeRowsError, closed } from "./errors.js";
import { Mirror } from "./mirror.js";
import { Link, PATIENCE } from "./link.js";
import { Stream } from "./stream.js";
import { Table } from "./table.js";

/** @import * as Wire from "./types.js" */
/** @import { Client } from "./client.js" */
/** @import { FollowOptions } from "./mirror.js" */
/** @import { ConnectionState, LinkOptions } from "./link.js" */

/** @typedef {Stream<Wire.TournamentView, Wire.TournamentEvent>} Tournament */

/**
 * @typedef {object} SocketEvents
 * @property {Wire.Ready} ready On each new connection: all your open tables.
 * @property {Wire.TableNotice} table You are now part of this table. It may come twice.
 * @property {Wire.AccountNotice} account Your name has changed.
 * @property {ConnectionState} state
 */

const MAX_UNREAD_TABLES = 10_000;

/** From `Client.socket`. It reconnects by itself, and each table goes on from where it was. */
export class Socket {
  #client;
  #WebSocket;
  #patience;
  #available;
  /** @type {string[]} What the server was last told. */
  #announced = [];
  #link;
  /** @type {Emitter<SocketEvents>} */
  #emitter = new Emitter();
  /** @type {Map<string, Subscription>} By kind and id. */
  #subscriptions = new Map();
  /** @type {Set<string>} The ids that `tables` has yet to give. */
  #unread = new Set();
  /** @type {ConnectionState} */
  #state = "connecting";
  /** @type {ThreeRowsError | null} */
  #error = null;
  /** @type {string | null} */
  #player = null;

  /**
   * @param {Client} client
   * @param {typeof WebSocket} WebSocket
   * @param {LinkOptions & {available?: string[]}} options
   */
  constructor(client, WebSocket, options) {
    this.#client = client;
    this.#WebSocket = WebSocket;
    this.#patience = options.patience;
    this.#available = options.available ?? [];
    this.#link = new Link(client, "/v1/socket", WebSocket, options, {
      hello: () => ({ available: (this.#announced = this.#available).length ? this.#available : undefined }),
      received: (frame) => this.#receive(frame),
      lost: () => this.#lost(),
      failed: (error) => this.#finish(error),
    });
  }

  get state() {
    return this.#state;
  }

  /** Why the socket closed, unless you closed it. */
  get error() {
    return this.#error;
  }

  /** Your id, once connected; `null` for a spectator. */
  get player() {
    return this.#player;
  }

  /** The server's time. */
  now() {
    return this.#link.now();
  }

  /**
   * @template {keyof SocketEvents} Name
   * @param {Name} name
   * @param {(value: SocketEvents[Name]) => void} listener
   * @returns {() => void} Stops listening.
   */
  on(name, listener) {
    return this.#emitter.on(name, listener);
  }

  /** The id of each open table that you are or become part of and do not follow, until you close the socket. */
  async *tables() {
    while (this.#state !== "closed") {
      const [id] = this.#unread;
      if (id === undefined) await this.#emitter.change();
      else if (this.#unread.delete(id) && !this.#subscriptions.has(`table ${id}`)) yield id;
    }
    if (this.#error) throw this.#error;
  }

  /**
   * Follow a table until you close it. Returns at once, as `Client.connect` does.
   * @param {string} table
   * @param {FollowOptions} [options]
   */
  follow(table, options = {}) {
    const connect = this.#connector("table", table);
    return new Table(this.#client, table, this.#WebSocket, { ...options, patience: this.#patience }, connect);
  }

  /**
   * Follow a tournament until you close it.
   * @param {string} tournament
   * @param {FollowOptions} [options]
   * @returns {Tournament}
   */
  followTournament(tournament, options = {}) {
    return new Stream(tournament, new Mirror(options, this.#connector("tournament", tournament)));
  }

  /**
   * Change the games at which you take challenges.
   * @param {string[]} games
   */
  setAvailable(games) {
    this.#available = games;
    if (this.#state === "open") this.#announce();
  }

  /** Start a new socket now: when the network is back, or the client's token has changed. */
  reconnect() {
    this.#link.reconnect();
  }

  /** Also closes all that it follows. */
  close() {
    this.#link.close();
    this.#finish(null);
  }

  /**
   * @param {string} kind
   * @param {string} id
   */
  #connector(kind, id) {
    const key = `${kind} ${id}`;
    if (this.#state === "closed") throw this.#error ?? closed();
    if (this.#subscriptions.has(key)) throw new TypeError(`This socket already follows that ${kind}.`);
    // The server could not say which `follow` it had refused.
    if (!id || id.length > 64) throw new ThreeRowsError("not_found", `There is no such ${kind}.`);
    return (/** @type {Mirror<any, any>} */ mirror) => {
      const forget = () => this.#subscriptions.delete(key);
      const subscription = new Subscription(this.#link, { [kind]: id }, mirror, this.#patience ?? PATIENCE, forget);
      this.#subscriptions.set(key, subscription);
      if (this.#state === "open") subscription.opened();
      return subscription;
    };
  }

  /** @param {any} frame */
  #receive(frame) {
    if (frame.type === "ready") return this.#ready(frame);
    if (frame.type === "account") return this.#emitter.emit("account", frame);
    if (frame.type === "table") {
      this.#note([frame.table]);
      return this.#emitter.emit("table", frame);
    }
    const key = frame.table ? `table ${frame.table}` : frame.tournament && `tournament ${frame.tournament}`;
    if (key) return this.#subscriptions.get(key)?.received(frame);
    if (frame.type === "error" && frame.code === "bad_request") {
      // Only `available` names no stream. A game that is refused there would be in the next hello too.
      this.#link.close();
      return this.#finish(new ThreeRowsError(frame.code, frame.message));
    }
    if (frame.type !== "error" || !frame.retry) return;
    // It does not say which frame was refused, so any `follow` that has no answer yet may have been.
    for (const each of [...this.#subscriptions.values()]) if (each.mirror.state !== "open") each.received(frame);
  }

  /** @param {Wire.Ready} frame */
  #ready(frame) {
    this.#link.ping();
    this.#player = frame.player;
    this.#state = "open";
    if (this.#announced !== this.#available) this.#announce();
    this.#note(frame.tables);
    for (const subscription of this.#subscriptions.values()) subscription.opened();
    this.#emitter.emit("ready", frame);
    if (this.#state === "open") this.#emitter.emit("state", "open");
  }

  #announce() {
    this.#announced = this.#available;
    this.#link.write({ type: "available", games: this.#available });
  }

  /** @param {string[]} tables */
  #note(tables) {
    for (const id of tables) this.#unread.add(id);
    for (const oldest of this.#unread) {
      if (this.#unread.size <= MAX_UNREAD_TABLES) break;
      this.#unread.delete(oldest);
    }
  }

  #lost() {
    if (this.#state !== "open") return;
    this.#state = "reconnecting";
    const subscriptions = [...this.#subscriptions.values()];
    for (const subscription of subscriptions) subscription.disconnected();
    for (const { mirror } of subscriptions) mirror.lost();
    if (this.#state === "reconnecting") this.#emitter.emit("state", "reconnecting");
  }

  /** @param {ThreeRowsError | null} error */
  #finish(error) {
    if (this.#state === "closed") return;
    this.#state = "closed";
    this.#error = error;
    for (const { mirror } of [...this.#subscriptions.values()]) mirror.failed(error);
    this.#emitter.emit("state", "closed");
  }
}

/** One stream's share of a socket. */
class Subscription {
  #link;
  #address;
  #patience;
  #forget;
  #connected = false;
  #failures = 0;
  #refusedAt = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} The pause before the next `follow`. */
  #timer;

  /**
   * @param {Link} link
   * @param {Record<string, string>} address The field that names the stream in each frame.
   * @param {Mirror<any, any>} mirror
   * @param {number} patience
   * @param {() => void} forget
   */
  constructor(link, address, mirror, patience, forget) {
    this.#link = link;
    this.#address = address;
    this.mirror = mirror;
    this.#patience = patience;
    this.#forget = forget;
  }

  get hasOldToken() {
    return this.#link.hasOldToken;
  }

  opened() {
    this.#connected = true;
    this.write({ type: "follow", ...this.mirror.hello() });
  }

  disconnected() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#connected = false;
  }

  /** @param {any} frame */
  received(frame) {
    if (frame.type !== "error" || frame.id !== null) return this.#timer ? undefined : this.mirror.received(frame);
    this.#refusedAt ||= Date.now();
    if (frame.retry && Date.now() - this.#refusedAt <= this.#patience) return this.restart();
    this.mirror.failed(new ThreeRowsError(frame.code, frame.message, { retry: frame.retry }));
  }

  /** @param {object} frame */
  write(frame) {
    if (this.#connected) this.#link.write({ ...frame, ...this.#address });
  }

  /** The socket keeps the time, so there is nothing to ask. The stream works again, though. */
  ping() {
    this.#failures = this.#refusedAt = 0;
  }

  restart() {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.opened();
    }, pause(this.#failures++));
    this.mirror.lost();
  }

  reconnect() {
    this.#link.reconnect();
  }

  now() {
    return this.#link.now();
  }

  close() {
    this.write({ type: "unfollow" });
    this.disconnected();
    this.#forget();
  }
}
