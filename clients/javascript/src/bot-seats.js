// The seats that a bot holds, and whether it has room for another.

import { sleep } from "./backoff.js";
import { Emitter } from "./emitter.js";

/** @import * as Wire from "./types.js" */

/** @typedef {"joining" | "waiting" | "leaving" | "playing" | "idle"} SeatState */
/** @typedef {[reason: Wire.DeclineReason, limit?: number]} Objection Why a challenge is declined. */

/**
 * @typedef {object} Seat
 * @property {SeatState} state
 * @property {string | null} challenger At a challenge, its host.
 * @property {string | null} sought At a quick match, its game.
 * @property {AbortController} givenUp Tells the table's task to leave, if play has not started.
 */

/** A socket follows 1,000 tables, and must keep room for those that are played. */
const MAX_IDLE = 500;
const TIME_TO_MAKE_ROOM = 10_000;

/** At most `maxTables` seats that are not idle. One that only waits gives way to a game that could start. */
export class Seats {
  #bounds;
  /** @type {Map<string, Seat>} By table id, oldest first. A quick match that has no table yet is under its game. */
  #seats = new Map();
  #changes = new Emitter();

  /** @param {{maxTables: number, maxPerChallenger: number, idleSeconds: number}} bounds */
  constructor(bounds) {
    this.#bounds = bounds;
  }

  get areAllInPlay() {
    return this.#count("playing") >= this.#bounds.maxTables;
  }

  get haveRoom() {
    return this.#seats.size - this.#count("idle") < this.#bounds.maxTables;
  }

  /** @param {string} key */
  has(key) {
    return this.#seats.has(key);
  }

  /** @param {string} game */
  seek(game) {
    return [...this.#seats.values()].some(({ sought }) => sought === game);
  }

  /** @param {Wire.Summary | Wire.View} table */
  canGoIdle(table) {
    return (table.turn_seconds ?? Infinity) > this.#bounds.idleSeconds;
  }

  /** @param {string} game */
  reserve(game) {
    this.#seats.set(game, { state: "joining", challenger: null, sought: game, givenUp: new AbortController() });
  }

  /**
   * A tournament's table is played whatever else the bot does, so it counts as in play from the start.
   * @param {Wire.Summary | Wire.View} table
   */
  take({ table, game, host, hand, queue, tournament }) {
    if (queue) this.#seats.delete(game);
    const challenger = queue || tournament ? null : host;
    /** @type {Seat} */
    const seat = { state: "joining", challenger, sought: queue ? game : null, givenUp: new AbortController() };
    this.#seats.set(table, seat);
    this.set(seat, hand || tournament ? "playing" : "joining");
    return seat;
  }

  /**
   * @param {Seat} seat
   * @param {SeatState} state
   */
  set(seat, state) {
    seat.state = state;
    while (this.#count("joining", "waiting", "playing") > this.#bounds.maxTables && this.#giveUpOne());
    this.wake();
  }

  /** @param {string} key */
  free(key) {
    this.#seats.delete(key);
    this.wake();
  }

  /**
   * @param {Wire.View} challenge
   * @returns {Objection | null}
   */
  objection(challenge) {
    const { maxPerChallenger, idleSeconds } = this.#bounds;
    const theirs = [...this.#seats.values()].filter(({ challenger }) => challenger === challenge.host);
    if (theirs.length >= maxPerChallenger) return ["too_many_tables", maxPerChallenger];
    if (this.canGoIdle(challenge) && this.#count("idle") >= MAX_IDLE) return ["too_slow", idleSeconds];
    return this.haveRoom ? null : ["busy"];
  }

  /**
   * If need be, leave a table that has not started. Its play may start first, so look at `haveRoom` after.
   * @param {() => boolean} isWanted
   */
  async makeRoom(isWanted) {
    const over = new AbortController();
    const late = sleep(TIME_TO_MAKE_ROOM, over.signal).then(() => over.abort());
    while (!(this.haveRoom || this.areAllInPlay || over.signal.aborted) && isWanted()) {
      if (!this.#count("leaving")) this.#giveUpOne();
      await Promise.race([this.#changes.change(), late]);
    }
    over.abort();
  }

  /** @param {() => unknown} condition */
  async until(condition) {
    while (!condition()) await this.#changes.change();
  }

  wake() {
    this.#changes.wake();
  }

  /** A quick match first, since it can be sought again. */
  #giveUpOne() {
    const waiting = [...this.#seats.values()].filter(({ state }) => state === "waiting");
    const seat = waiting.find(({ sought }) => sought) ?? waiting[0];
    if (!seat) return false;
    seat.state = "leaving";
    seat.givenUp.abort();
    return true;
  }

  /** @param {SeatState[]} states */
  #count(...states) {
    return [...this.#seats.values()].filter(({ state }) => states.includes(state)).length;
  }
}
