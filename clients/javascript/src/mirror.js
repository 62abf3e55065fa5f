// What the server has said of one table or tournament, over any number of sockets.

import { Emitter } from "./emitter.js";
import { outline } from "./outline.js";

/** @import * as Wire from "./types.js" */
/** @import { ThreeRowsError } from "./errors.js" */
/** @import { ConnectionState } from "./link.js" */

/** @typedef {Wire.ChatLine} ChatLine */

/**
 * @typedef {object} FollowOptions
 * @property {number} [after] Also deliver the events after this `seq`; 0 for the whole log.
 * @property {string} [mark] The `mark` that went with `after`, so that a rewound log is noticed.
 * @property {boolean} [chat] Also deliver the chat.
 * @property {Wire.Detail} [detail] For a table: less than `"view"` makes updates smaller, and `view` an outline.
 */

/**
 * New events and the view after them. With `resync` the log was rewound: drop what you had, `events` start from 1.
 * @template View, Event
 * @typedef {{events: Event[], view: View, resync: boolean}} StreamUpdate
 */

/**
 * @template View, Event
 * @typedef {{update: StreamUpdate<View, Event>, presence: Wire.Presence, chat: ChatLine[], state: ConnectionState}} StreamEvents
 */

/**
 * The way from one stream to the server: a socket of its own, or a share of one.
 * @typedef {object} Channel
 * @property {boolean} hasOldToken
 * @property {(frame: object) => void} write
 * @property {() => void} ping Called when the stream has caught up.
 * @property {() => void} restart Ask for the stream again, from where the mirror has got to.
 * @property {() => void} reconnect
 * @property {() => number} now
 * @property {() => void} close
 */

/**
 * Whoever sends the stream's commands. It hears first, so that listeners find its work done.
 * @typedef {object} Sender
 * @property {() => void} opened
 * @property {(id: string, seq: number) => void} acknowledged
 * @property {(frame: Wire.ErrorFrame) => void} refused
 * @property {() => void} ended
 */

const CHAT_LINES = 200;

/**
 * Folds frames into a view and a list of events.
 * @template View, Event
 * @extends {Emitter<StreamEvents<View, Event>>}
 */
export class Mirror extends Emitter {
  /** @type {ConnectionState} */
  state = "connecting";
  /** @type {ThreeRowsError | null} */
  error = null;
  /** @type {View | null} */
  view = null;
  /** @type {Event[]} */
  events = [];
  /** @type {ChatLine[]} */
  chat = [];
  /** @type {Wire.Presence | null} */
  presence = null;
  /** @type {Sender | null} */
  sender = null;
  /** Counts new views. */
  changes = 0;
  #head = 0;
  #wantsChat;
  #detail;

  /**
   * @param {FollowOptions} options
   * @param {(mirror: Mirror<any, any>) => Channel} connect
   * @param {Wire.Detail} [detail]
   */
  constructor({ after, mark, chat }, connect, detail) {
    super();
    this.seq = after;
    this.mark = mark;
    this.#wantsChat = chat;
    this.#detail = detail;
    this.channel = connect(this);
  }

  get live() {
    return this.state === "open" && (this.seq ?? 0) >= this.#head;
  }

  /** What a `hello` or a `follow` asks for. */
  hello() {
    return { after: this.seq, mark: this.mark, chat: this.#wantsChat || undefined, detail: this.#detail };
  }

  /** @param {any} frame */
  received(frame) {
    // Until the welcome, whatever comes is left over from an earlier `follow`.
    if (this.state !== "open" && frame.type !== "welcome") return;
    switch (frame.type) {
      case "welcome":
      case "update": {
        const view = this.#followsOn(frame) && (frame.view ?? outline(this.view, frame));
        return view ? this.#advance({ ...frame, view }) : this.channel.restart();
      }
      case "ack":
        return this.sender?.acknowledged(frame.ack, frame.seq);
      case "error":
        return this.sender?.refused(frame);
      case "presence":
        this.presence = frame;
        return this.emit("presence", frame);
      case "chat":
        this.chat = [...(frame.reset ? [] : this.chat), ...frame.lines].slice(-CHAT_LINES);
        return this.emit("chat", this.chat);
    }
  }

  lost() {
    this.presence = null;
    if (this.state === "open") this.#become("reconnecting");
  }

  /** @param {ThreeRowsError | null} error */
  failed(error) {
    if (this.state === "closed") return;
    this.channel.close();
    this.error = error;
    this.presence = null;
    this.sender?.ended();
    this.#become("closed");
  }

  /** @param {Wire.Welcome | Wire.Update} frame */
  #followsOn(frame) {
    if (this.seq === undefined || ("resync" in frame && frame.resync)) return true;
    return frame.events.length ? frame.events[0].seq === this.seq + 1 : frame.seq === this.seq;
  }

  /** @param {any} frame */
  #advance({ type, seq, mark, events, view, head = this.#head, resync = false, ack }) {
    // Ask for the time once the backlog is over, since a pong that waited behind it would be stale.
    if (seq >= head && (type === "welcome" || !this.live)) this.channel.ping();
    if (resync) this.events = [];
    this.events.push(...events);
    Object.assign(this, { seq, mark, view });
    this.#head = head;
    this.changes++;
    const opens = this.state !== "open";
    this.state = "open";
    if (opens) this.sender?.opened();
    if (ack) this.sender?.acknowledged(ack, seq);
    this.emit("update", { events, view, resync });
    if (opens && this.state === "open") this.emit("state", "open");
  }

  /** @param {ConnectionState} state */
  #become(state) {
    this.state = state;
    this.emit("state", state);
  }
}
