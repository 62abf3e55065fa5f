// Keeping a function online as a player.

import { pause, sleep } from "./backoff.js";
import { ThreeRowsError, hasCode } from "./errors.js";
import { signInProgram } from "./token.js";

/** @import * as Wire from "./types.js" */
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
 * @property {number} [maxTables] Decline challenges while at so many tables (20).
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
  await new BotRun(client, me.id, choose, { ...options, games }).run(me.name);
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
  /** @type {unknown} Why it cannot go on. */
  #failure;
  /** @type {Map<string, Promise<void>>} The task of each table that it follows. */
  #tasks = new Map();
  /** @type {Map<string, string>} The tables at which it has or is taking a seat, and their hosts. */
  #seats = new Map();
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
    this.#socket = client.socket({ available: options.games, patience: Infinity });
  }

  /** @param {string} name */
  async run(name) {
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
    this.#listen().catch(fail);
    const seekers = seek.map((game) => this.#seek(game).catch(fail));
    Promise.all(tournaments.map((id) => this.#enter(id))).then(
      () => tournaments.length && !seek.length && stop(),
      fail,
    );

    await stopped;
    signal?.removeEventListener("abort", stop);
    const finished = new AbortController();
    await Promise.race([Promise.all([...seekers, ...this.#tasks.values()]), sleep(grace, finished.signal)]);
    finished.abort();
    this.#socket.close();
    if (this.#failure) throw this.#failure;
  }

  get #stopped() {
    return this.#stopping.signal.aborted;
  }

  async #listen() {
    for await (const id of this.#socket.tables()) this.#attend(id);
  }

  /** @param {string} game */
  async #seek(game) {
    for (let failures = 0; !this.#stopped;) {
      let wait = 0;
      try {
        await this.#attend((await this.#client.quickMatch(game, { seats: this.#options.seats ?? 2 })).table);
        failures = 0;
      } catch (error) {
        if (!(error instanceof ThreeRowsError) || hasCode(error, "bad_request", "unauthorized", "closed")) throw error;
        this.#log(`Could not seek a game of ${game}: ${error.message}`);
        wait = error.retryAfter;
      }
      await sleep(wait + pause(failures++), this.#stopping.signal);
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
        this.#seats.delete(id);
      });
    this.#tasks.set(id, task);
    return task;
  }

  /** @param {Table} table */
  async #sitAndPlay(table) {
    const view = await table.waitFor();
    const address = `${this.#client.url}/t/${table.id}`;
    if (view.status === "ended" && view.seat === null) return;
    if (view.seat === null) {
      if (view.status !== "waiting" || !view.invited?.includes(this.#player)) return;
      const objection = view.tournament ? null : this.#objection(view);
      if (objection) {
        this.#log(`Declined ${address}: ${objection}.`);
        return void (await table.decline());
      }
    }
    this.#seats.set(table.id, view.host);
    if (view.seat === null) await table.join();
    if (!(await this.#starts(table))) return;
    this.#log(`Playing ${view.game} at ${address}`);
    for await (const turn of table.turns()) await this.#move(table, turn);
    this.#log(`Ended ${address}: scores ${table.view?.scores.join(", ")}, from seat ${table.view?.seat}.`);
    if (++this.#played === this.#options.matches) this.#stopping.abort();
  }

  /**
   * Why a challenge is outside the bounds, if it is.
   * @param {Wire.View} view
   */
  #objection(view) {
    const { games, maxTables = 20, maxPerChallenger = 5, maxHands = 100, rated, accept } = this.#options;
    const { minTurnSeconds = 5, maxTurnSeconds = Infinity } = this.#options;
    const seconds = view.turn_seconds ?? Infinity;
    if (this.#stopped) return "the bot is stopping";
    if (!games.includes(view.game)) return `it does not play ${view.game}`;
    if (this.#seats.size >= maxTables) return `it is at ${maxTables} tables already`;
    if ([...this.#seats.values()].filter((host) => host === view.host).length >= maxPerChallenger) {
      return `this player has ${maxPerChallenger} tables with it already`;
    }
    if (view.hands > maxHands) return `it plays at most ${maxHands} hands`;
    if (seconds < minTurnSeconds) return `it needs ${minTurnSeconds} seconds a turn`;
    if (seconds > maxTurnSeconds) return `it wants a clock of at most ${maxTurnSeconds} seconds`;
    if (rated !== undefined && view.rated !== rated) return `it plays only ${rated ? "rated" : "unrated"} games`;
    return accept && !accept(view) ? "`accept` said no" : null;
  }

  /**
   * Wait for play. The seat is given up if the bot stops, or if a challenge is slow to fill.
   * @param {Table} table
   */
  async #starts(table) {
    const { queue, tournament } = await table.waitFor();
    const isSettled = (/** @type {Wire.View} */ view) => view.status !== "waiting" || view.seat === null;
    const settled = new AbortController();
    const waiting = table.waitFor(isSettled).finally(() => settled.abort());
    const patience = queue || tournament ? 2 ** 31 - 1 : SEAT_PATIENCE;
    const giveUp = () => settled.abort();
    if (this.#stopped) giveUp();
    this.#stopping.signal.addEventListener("abort", giveUp, { signal: settled.signal });
    await Promise.race([waiting, sleep(patience, settled.signal)]);
    if (!tournament && !isSettled(await table.waitFor())) {
      try {
        await table.leave();
        if (table.view?.invited?.includes(this.#player)) await table.decline();
      } catch (error) {
        if (!hasCode(error, "wrong_status")) throw error; // Play started first.
      }
    }
    const { seat, hand } = await waiting;
    return seat !== null && hand > 0;
  }

  /**
   * A function that fails costs a poor move, and not the game on time.
   * @param {Table} table
   * @param {Wire.View} view
   */
  async #move(table, view) {
    try {
      const move = await this.#choose(view);
      if (!move?.type) throw new TypeError(`The function returned ${JSON.stringify(move)}, which is no move.`);
      await table.send(move.type === "resign" ? move : /** @type {Draft} */ ({ hand: view.hand, ...move }));
    } catch (error) {
      if (table.state === "closed") throw error;
      const cause = error instanceof Error && !(error instanceof ThreeRowsError) ? error.stack : error;
      this.#log(`Table ${table.id}: playing the first legal move instead. ${cause}`);
      await table.send(view.legal[0]).catch((refusal) => {
        if (table.view?.seq === view.seq) throw refusal; // Otherwise the clock has made the move.
      });
    }
  }
}
