// What a live table and a live tournament share.

import { closed } from "./errors.js";

/** @import { ChatLine, Mirror, StreamEvents } from "./mirror.js" */

/**
 * A table or a tournament, followed live. It reconnects and resumes by itself.
 * @template View, Event
 */
export class Stream {
  #mirror;

  /**
   * @param {string} id
   * @param {Mirror<View, Event>} mirror
   */
  constructor(id, mirror) {
    /** @readonly */
    this.id = id;
    this.#mirror = mirror;
  }

  /** The latest view; `null` until the first update. */
  get view() {
    return this.#mirror.view;
  }

  /** @returns {readonly Event[]} The events received so far. A resync starts a new list. */
  get events() {
    return this.#mirror.events;
  }

  /** With `view.seq`, where a later connection can resume. */
  get mark() {
    return this.#mirror.mark ?? null;
  }

  /** Who has a live socket; `null` while disconnected. */
  get presence() {
    return this.#mirror.presence;
  }

  /** @returns {readonly ChatLine[]} The last 200 lines, if you asked for `chat`. */
  get chat() {
    return this.#mirror.chat;
  }

  get state() {
    return this.#mirror.state;
  }

  /** Why the connection closed, unless you closed it. */
  get error() {
    return this.#mirror.error;
  }

  /** Connected, with no backlog still to come. */
  get live() {
    return this.#mirror.live;
  }

  /** The server's time, to compare with a view's `deadline`. */
  now() {
    return this.#mirror.channel.now();
  }

  /**
   * @template {keyof StreamEvents<View, Event>} Name
   * @param {Name} name
   * @param {(value: StreamEvents<View, Event>[Name]) => void} listener
   * @returns {() => void} Stops listening.
   */
  on(name, listener) {
    return this.#mirror.on(name, listener);
  }

  /**
   * The first live view that meets `condition`; without one, the first live view.
   * @param {(view: View) => unknown} [condition]
   * @returns {Promise<View>}
   */
  async waitFor(condition = () => true) {
    while (!(this.live && this.view && condition(this.view))) {
      if (this.state === "closed") throw this.error ?? closed();
      await this.#mirror.change();
    }
    return this.view;
  }

  /** Start a new socket now: when the network is back, or the client's token has changed. */
  reconnect() {
    if (this.state !== "closed") this.#mirror.channel.reconnect();
  }

  /** Commands still waiting are rejected as `closed`; the first of them may have been applied. */
  close() {
    this.#mirror.failed(null);
  }
}
