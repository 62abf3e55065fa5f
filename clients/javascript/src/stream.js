// What a live table and a live tournament share.

import { closed } from "./errors.js";

/** @import { ChatLine, Feed, StreamEvents } from "./feed.js" */

/**
 * A table or a tournament, followed live. It reconnects and resumes by itself.
 * @template View, Event
 */
export class Stream {
  #feed;

  /**
   * @param {string} id
   * @param {Feed<View, Event>} feed
   */
  constructor(id, feed) {
    /** @readonly */
    this.id = id;
    this.#feed = feed;
  }

  /** The latest view; `null` until the first update. */
  get view() {
    return this.#feed.view;
  }

  /** @returns {readonly Event[]} The events received so far. A resync starts a new list. */
  get events() {
    return this.#feed.events;
  }

  /** With `view.seq`, where a later connection can resume. */
  get mark() {
    return this.#feed.mark ?? null;
  }

  /** Who has a live socket; `null` while disconnected. */
  get presence() {
    return this.#feed.presence;
  }

  /** @returns {readonly ChatLine[]} The last 200 lines, if you asked for `chat`. */
  get chat() {
    return this.#feed.chat;
  }

  get state() {
    return this.#feed.state;
  }

  /** Why the connection closed, unless you closed it. */
  get error() {
    return this.#feed.error;
  }

  /** Connected, with no backlog still to come. */
  get live() {
    return this.#feed.live;
  }

  /** The server's time, to compare with a view's `deadline`. */
  now() {
    return this.#feed.channel.now();
  }

  /**
   * @template {keyof StreamEvents<View, Event>} Name
   * @param {Name} name
   * @param {(value: StreamEvents<View, Event>[Name]) => void} listener
   * @returns {() => void} Stops listening.
   */
  on(name, listener) {
    return this.#feed.on(name, listener);
  }

  /**
   * The first live view that meets `condition`; without one, the first live view.
   * @param {(view: View) => unknown} [condition]
   * @returns {Promise<View>}
   */
  async waitFor(condition = () => true) {
    while (!(this.live && this.view && condition(this.view))) {
      if (this.state === "closed") throw this.error ?? closed();
      await this.#feed.change();
    }
    return this.view;
  }

  /** Start a new socket now: when the network is back, or the client's token has changed. */
  reconnect() {
    if (this.state !== "closed") this.#feed.channel.reconnect();
  }

  /** Commands still waiting are rejected as `closed`; the first of them may have been applied. */
  close() {
    this.#feed.failed(null);
  }
}
