// Keeping a function online as a player.

import { pause, sleep } from "./backoff.js";
import { Seats } from "./bot-seats.js";
import { ThreeRowsError, closed, hasCode } from "./errors.js";
import { signInProgram } from "./token.js";

/** @import * as Wire from "./types.js" */
/** @import { Objection, Seat } from "./bot-seats.js" */
/** @import { Client } from "./client.js" */
/** @import { Draft } from "./commands.js" */
/** @import { Table } from "./table.js" */

/** @typedef {(view: Wire.View) => Draft | Promise<Draft>} Choose */

/**
 * @typedef {object} BotOptions
 * @property {string} [name] To register under, if the client has no token and `tokenFile` holds none ("Bot").
 * @property {string} [tokenFile] Where to keep the token between runs. Node only.
 * @property {string[]} [games] The games at which it takes challenges. By default all that the server has.
 * @property {string[]} [seek] The games in which it looks for quick matches, one at a time in each.
 * @property {number} [seats] The table size to seek (2).
 * @property {string[]} [tournaments] To enter. Unless it also seeks, it stops when they have ended.
 * @property {number} [matches] Stop after so many.
 * @property {number} [maxTables] How many games it plays at once (20). Idle ones do not count.
 * @property {number} [idleSeconds] A game with a slower clock, or none, is idle after so long without a turn (60).
 * @property {number} [thinkSeconds] A call of the function that takes longer is given up (60).
 * @property {number} [maxPerChallenger] Decline a player who has so many tables with it already (5).
 * @property {number} [maxHands] Decline longer matches (100).
 * @property {number} [minTurnSeconds] Decline faster clocks (5).
 * @property {number} [maxTurnSeconds] Decline slower clocks, and tables with none.
 * @property {boolean} [rated] Take only rated challenges, or only unrated ones.
 * @property {(view: Wire.View) => boolean} [accept] The last word on a challenge within those bounds.
 * @property {AbortSignal} [signal] Stops it.
 * @property {number} [grace] How long games in play may go on after that (8,000). The next run takes them up again.
 * @property {(line: string) => void} [log] Told of what happens (`console.log`).
 */

/** How long it keeps a seat at a challenge that does not start. */
const SEAT_PATIENCE = 600_000;
const TIME_TO_SEND = 2_000;
const TIME_BETWEEN_LOOKS = 2_000;
/** A timer that is set for longer fires at once. */
const LONGEST_TIMER = 2 ** 31 - 1;

/**
 * Play as a program until stopped: take challenges, seek games, enter tournaments, and go on with open tables.
 * @param {Client} client
 * @param {Choose} choose Takes a view in which you are to move, and returns the move.
 * @param {BotOptions} [options]
 */
export async function runBot(client, choose, options = {}) {
  const me = await signInProgram(client, options.name ?? "Bot", options.tokenFile);
  const served = (await client.games()).map(({ id }) => id);
  const games = options.games ?? served;
  const unknown = [...games, ...(options.seek ?? [])].find((game) => !served.includes(game));
  if (unknown) throw new ThreeRowsError("bad_request", `There is no game "${unknown}". Choose ${served.join(" or ")}.`);
  await new BotRun(client, me.id, choose, { ...options, games }).run(me);
}

/** One run of a bot: its socket, and a task for each of its tables. */
class BotRun {
  #client;
  #player;
  #choose;
  #options;
  #log;
  #socket;
  #stopping = new AbortController();
  /** @type {Set<AbortController>} Ends the wait for each call of the function. */
  #thinking = new Set();
  /** @type {unknown} Why it cannot go on. */
  #failure;
  /** @type {Map<string, Promise<void>>} The task of each table that it follows. */
  #tasks = new Map();
  #seats;
  #played = 0;

  /**
   * @param {Client} client
   * @param {string} player
   * @param {Choose} choose
   * @param {BotOptions & {games: string[]}} options
   */
  constructor(client, player, choose, options) {
    this.#client = client;
    this.#player = player;
    this.#choose = choose;
    this.#options = options;
    this.#log = options.log ?? console.log;
    const { maxTables = 20, maxPerChallenger = 5, idleSeconds = 60 } = options;
    this.#seats = new Seats({ maxTables, maxPerChallenger, idleSeconds });
    this.#socket = client.socket({ available: options.games, patience: Infinity });
  }

  /** @param {Wire.Me} me */
  async run({ name, tables }) {
    const { seek = [], tournaments = [], signal, grace = 8_000 } = this.#options;
    const stop = () => this.#stopping.abort();
    const stopped = new Promise((resolve) => this.#stopping.signal.addEventListener("abort", resolve));
    const fail = (/** @type {unknown} */ error) => {
      if (!hasCode(error, "closed")) this.#failure ??= error;
      stop();
    };
    if (signal?.aborted) stop();
    signal?.addEventListener("abort", stop);
    this.#socket.on(
      "ready",
      () => this.#stopped || this.#log(`${name} is online: ${this.#client.url}/p/${this.#player}`),
    );
    // An earlier run's seats are counted before anything else can ask for one.
    for (const table of tables.filter(({ seat }) => seat !== null)) {
      this.#seats.take(table);
      this.#attend(table.table);
    }
    this.#listen().catch(fail);
    this.#advertise().catch(fail);
    const seekers = [...new Set(seek)].map((game) => this.#seek(game).catch(fail));
    Promise.all(tournaments.map((id) => this.#enter(id))).then(
      () => tournaments.length && !seek.length && stop(),
      fail,
    );

    await stopped;
    this.#seats.wake();
    signal?.removeEventListener("abort", stop);
    const finished = new AbortController();
    await Promise.race([Promise.all([...seekers, ...this.#tasks.values()]), sleep(grace, finished.signal)]);
    finished.abort();
    this.#socket.close();
    for (const call of this.#thinking) call.abort();
    if (this.#failure) throw this.#failure;
  }

  get #stopped() {
    return this.#stopping.signal.aborted;
  }

  async #listen() {
    for await (const id of this.#socket.tables()) this.#attend(id);
  }

  /** Be listed as available only while a challenge could be taken. */
  async #advertise() {
    const isOpen = () => !(this.#stopped || this.#seats.areAllInPlay);
    for (;;) {
      await this.#seats.until(() => !isOpen());
      this.#socket.setAvailable([]);
      await this.#seats.until(isOpen);
      this.#socket.setAvailable(this.#options.games);
    }
  }

  /** @param {string} game */
  async #seek(game) {
    const seats = this.#seats;
    for (let failures = 0; ;) {
      await seats.until(() => this.#stopped || !(seats.seek(game) || seats.areAllInPlay));
      if (this.#stopped) return;
      let wait = 0;
      try {
        if (!seats.haveRoom && (await this.#wouldStart(game))) await seats.makeRoom(() => !this.#stopped);
        if (seats.haveRoom && !this.#stopped) {
          await this.#quickMatch(game);
          failures = 0;
        } else {
          // At random, so that two bots do not keep moving to each other's queue.
          wait = 2 * TIME_BETWEEN_LOOKS * Math.random();
        }
      } catch (error) {
        if (!(error instanceof ThreeRowsError) || hasCode(error, "bad_request", "unauthorized", "closed")) throw error;
        this.#log(`Could not seek a game of ${game}: ${error.message}`);
        [failures, wait] = [failures + 1, error.retryAfter];
      }
      await sleep(wait + pause(failures), this.#stopping.signal);
    }
  }

  /**
   * Whether a quick match lacks only this bot.
   * @param {string} game
   */
  async #wouldStart(game) {
    const { seats = 2 } = this.#options;
    const queues = await this.#client.queues();
    return queues.some((queue) => queue.game === game && queue.seats === seats && queue.programs >= seats - 1);
  }

  /** @param {string} game */
  async #quickMatch(game) {
    this.#seats.reserve(game);
    try {
      const { table } = await this.#client.quickMatch(game, { seats: this.#options.seats ?? 2 });
      await this.#attend(table);
      if (this.#seats.has(game)) await this.#attend(table); // That task looked before the join, and saw no seat.
    } finally {
      this.#seats.free(game);
    }
  }

  /** @param {string} id */
  async #enter(id) {
    const { standings, status } = await this.#client.tournament(id);
    if (status !== "ended" && !standings.some(({ player, withdrawn }) => player === this.#player && !withdrawn)) {
      await this.#client.sendToTournament(id, { type: "join" });
    }
    this.#log(`Entered ${this.#client.url}/tournaments/${id}`);
    const tournament = this.#socket.followTournament(id);
    await tournament.waitFor((view) => view.status === "ended");
    tournament.close();
    this.#log(`The tournament ${id} has ended.`);
  }

  /**
   * One table's trouble ends only that table's task.
   * @param {string} id
   */
  #attend(id) {
    let task = this.#tasks.get(id);
    if (task) return task;
    const table = this.#socket.follow(id);
    task = this.#sitAndPlay(table)
      .catch((error) => void (hasCode(error, "closed") || this.#log(`Table ${id}: ${error?.stack ?? error}`)))
      .finally(() => {
        table.close();
        this.#tasks.delete(id);
        this.#seats.free(id);
      });
    this.#tasks.set(id, task);
    return task;
  }

  /** @param {Table} table */
  async #sitAndPlay(table) {
    const view = await table.waitFor();
    if (view.seat === null) {
      if (view.status !== "waiting" || !view.invited?.includes(this.#player)) return;
      let objection = view.tournament ? null : this.#objection(view);
      if (!view.tournament && !objection) {
        await this.#seats.makeRoom(() => !this.#stopped && this.#seats.objection(view)?.[0] === "busy");
        // Nothing is awaited from here until the seat is taken, or two challenges could get the same room.
        objection = this.#stopped ? ["stopping"] : this.#seats.objection(view);
      }
      if (objection) return this.#decline(table, objection);
    }
    const seat = this.#seats.take(view);
    if (view.seat === null) await table.join();
    if (await this.#starts(table, seat)) await this.#play(table, seat);
  }

  /**
   * Why a challenge's settings are outside the bounds, if they are.
   * @param {Wire.View} view
   * @returns {Objection | null}
   */
  #objection(view) {
    const { games, maxHands = 100, minTurnSeconds = 5, maxTurnSeconds = Infinity, rated, accept } = this.#options;
    const seconds = view.turn_seconds ?? Infinity;
    if (!games.includes(view.game)) return ["game"];
    if (view.hands > maxHands) return ["too_long", maxHands];
    if (seconds < minTurnSeconds) return ["too_fast", minTurnSeconds];
    if (seconds > maxTurnSeconds) return ["too_slow", maxTurnSeconds];
    if (rated !== undefined && view.rated !== rated) return [rated ? "rated_only" : "unrated_only"];
    try {
      if (!accept || accept(view)) return null;
    } catch (error) {
      this.#log(`Table ${view.table}: \`accept\` failed. ${describe(error)}`);
    }
    return ["settings"];
  }

  /**
   * @param {Table} table
   * @param {Objection} objection
   */
  async #decline(table, [reason, limit = 0]) {
    await table.decline(reason, Math.floor(limit) || undefined);
    const why = table.view?.decline_notes.find(({ player }) => player === this.#player)?.message;
    this.#log(`Declined ${this.#link(table)}. The challenger is told: "${why}"`);
  }

  /**
   * Wait for play. The seat is given up if the bot stops or needs the room, or if a challenge is slow to fill.
   * @param {Table} table
   * @param {Seat} seat
   */
  async #starts(table, seat) {
    const isSettled = (/** @type {Wire.View} */ view) => view.status !== "waiting" || view.seat === null;
    const first = await table.waitFor();
    const over = new AbortController();
    const waiting = table.waitFor(isSettled).finally(() => over.abort());
    if (!first.tournament && !isSettled(first)) {
      for (const { signal } of [this.#stopping, seat.givenUp]) {
        if (signal.aborted) over.abort();
        signal.addEventListener("abort", () => over.abort(), { signal: over.signal });
      }
      this.#seats.set(seat, "waiting");
      await Promise.race([waiting, sleep(first.queue ? LONGEST_TIMER : SEAT_PATIENCE, over.signal)]);
      if (!isSettled(await table.waitFor())) await this.#leave(table, seat);
    }
    const view = await waiting;
    return view.seat !== null && view.hand > 0;
  }

  /**
   * @param {Table} table
   * @param {Seat} seat
   */
  async #leave(table, seat) {
    this.#seats.set(seat, "leaving");
    try {
      if (!table.view?.invited?.includes(this.#player)) await table.leave();
      else if (this.#stopped) await this.#decline(table, ["stopping"]);
      else await this.#decline(table, [seat.givenUp.signal.aborted ? "busy" : "not_started"]);
    } catch (error) {
      if (!hasCode(error, "wrong_status")) throw error; // Play started first.
    }
  }

  /**
   * Between turns the seat may go idle, so that opponents who never move cannot fill the bot.
   * @param {Table} table
   * @param {Seat} seat
   */
  async #play(table, seat) {
    const first = await table.waitFor();
    const idleAfter = Math.min(1000 * (this.#options.idleSeconds ?? 60), LONGEST_TIMER);
    this.#log(`Playing ${first.game} at ${this.#link(table)}`);
    this.#seats.set(seat, "playing");
    for (const turns = table.turns(); ;) {
      const timer = this.#seats.canGoIdle(first) ? setTimeout(() => this.#seats.set(seat, "idle"), idleAfter) : 0;
      const { value: view } = await turns.next().finally(() => clearTimeout(timer));
      if (!view) break;
      this.#seats.set(seat, "playing");
      await this.#move(table, view);
    }
    this.#log(`Ended ${this.#link(table)}: scores ${table.view?.scores.join(", ")}, from seat ${table.view?.seat}.`);
    if (++this.#played === this.#options.matches) this.#stopping.abort();
  }

  /**
   * A function that fails or hangs costs a poor move, and not the game on time.
   * @param {Table} table
   * @param {Wire.View} view
   */
  async #move(table, view) {
    try {
      const move = await this.#ask(view, table.now());
      if (!move?.type) throw new TypeError(`The function returned ${JSON.stringify(move)}, which is no move.`);
      await table.move(move);
    } catch (error) {
      if (table.state === "closed") throw table.error ?? closed();
      this.#log(`Table ${table.id}: playing the first legal move instead. ${describe(error)}`);
      if (table.view?.legal.length) await table.move(table.view.legal[0]);
    }
  }

  /**
   * Settles while there is still time to send a move.
   * @param {Wire.View} view
   * @param {number} now The server's time.
   */
  async #ask(view, now) {
    const turn = 1000 * (view.turn_seconds ?? Infinity);
    const left = view.deadline ? view.deadline - now - Math.min(TIME_TO_SEND, turn / 4) : Infinity;
    const limit = Math.min(left, 1000 * (this.#options.thinkSeconds ?? 60), LONGEST_TIMER);
    const over = new AbortController();
    this.#thinking.add(over);
    const late = sleep(Math.max(0, limit), over.signal).then(() => {
      throw new ThreeRowsError("too_slow", "The function did not answer in time.");
    });
    try {
      return await Promise.race([late, (async () => this.#choose(view))()]);
    } finally {
      over.abort();
      this.#thinking.delete(over);
    }
  }

  /** @param {Table} table */
  #link(table) {
    return `${this.#client.url}/t/${table.id}`;
  }
}

/** @param {unknown} error */
function describe(error) {
  return error instanceof Error && !(error instanceof ThreeRowsError) ? error.stack : error;
}
