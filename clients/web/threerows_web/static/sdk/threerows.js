// The Three Rows SDK for browsers and Node: one module, no dependencies. Times are in milliseconds.
// Built from clients/javascript/src by `npm run build`. Change those, not this file.

/** @import * as Wire from "./types.js" */

// How long to wait before trying again.

const FIRST_PAUSE = 100;
const LONGEST_PAUSE = 5_000;

/**
 * Doubles up to a bound, with jitter so that a restarted server's clients do not all return at once.
 * @param {number} attempt
 */
function pause(attempt) {
  return Math.min(FIRST_PAUSE * 2 ** attempt, LONGEST_PAUSE) * (0.5 + Math.random() / 2);
}

/**
 * @param {number} delay
 * @param {AbortSignal} [signal] Ends the wait early.
 * @returns {Promise<void>}
 */
function sleep(delay, signal) {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, signal?.aborted ? 0 : delay);
    signal?.addEventListener("abort", wake);
  });
}

// Telling listeners of changes, and waking whoever waits for one.

/** @template {Record<string, unknown>} Events */
class Emitter {
  /** @type {Map<keyof Events, Set<(value: any) => void>>} */
  #listeners = new Map();
  /** @type {(() => void)[]} */
  #sleepers = [];

  /**
   * @template {keyof Events} Name
   * @param {Name} name
   * @param {(value: Events[Name]) => void} listener
   * @returns {() => void}
   */
  on(name, listener) {
    const listeners = this.#listeners.get(name) ?? new Set();
    this.#listeners.set(name, listeners.add(listener));
    return () => void listeners.delete(listener);
  }

  /**
   * A listener's error is thrown afterwards, so that it cannot break off a step that other tables depend on.
   * @template {keyof Events} Name
   * @param {Name} name
   * @param {Events[Name]} value
   */
  emit(name, value) {
    this.wake();
    for (const listener of [...(this.#listeners.get(name) ?? [])]) {
      try {
        listener(value);
      } catch (error) {
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }

  /** @returns {Promise<void>} */
  change() {
    return new Promise((wake) => this.#sleepers.push(wake));
  }

  wake() {
    for (const wake of this.#sleepers.splice(0)) wake();
  }
}

// The seats that a bot holds, and whether it has room for another.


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
class Seats {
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

// The SDK's one exception.

/**
 * @typedef {object} ErrorDetails
 * @property {number | null} [status]
 * @property {boolean} [retry]
 * @property {number} [retryAfter]
 * @property {string | null} [reason]
 * @property {number | null} [until]
 * @property {unknown} [cause]
 */

/** Anything that did not work. `code` is the server's, or `unreachable`, `bad_response`, `closed` or `tampered`. */
class ThreeRowsError extends Error {
  /**
   * @param {string} code
   * @param {string} message The cause, in words a player could read.
   * @param {ErrorDetails} [details]
   */
  constructor(
    code,
    message,
    { status = null, retry = false, retryAfter = 0, reason = null, until = null, cause } = {},
  ) {
    super(message, { cause });
    this.name = "ThreeRowsError";
    this.code = code;
    /** The HTTP status, if there was one. */
    this.status = status;
    /** Whether the same request may work later. */
    this.retry = retry;
    /** How long the server asked you to wait; 0 if it did not say. */
    this.retryAfter = retryAfter;
    /** With status 401: `missing`, `unknown`, `deleted` or `banned`. */
    this.reason = reason;
    /** When a ban ends, if ever. */
    this.until = until;
  }
}

/**
 * @param {string} url
 * @param {unknown} [cause]
 */
function unreachable(url, cause) {
  return new ThreeRowsError("unreachable", `Cannot reach ${url}.`, { retry: true, cause });
}

function closed() {
  return new ThreeRowsError("closed", "The connection is closed.");
}

/**
 * @param {unknown} error
 * @param {string[]} codes
 */
function hasCode(error, ...codes) {
  return error instanceof ThreeRowsError && codes.includes(error.code);
}

// A program's account, kept between runs.


/**
 * Use the client's token, or else the file's, or else register.
 * @param {Client} client
 * @param {string} name
 * @param {string} [tokenFile]
 */
async function signInProgram(client, name, tokenFile) {
  const file = client.token ? undefined : tokenFile;
  if (file) {
    // Not an import, which a bundler for browsers would try to follow.
    const files = globalThis.process.getBuiltinModule("node:fs");
    // Made first, so that a file which cannot be written costs no account.
    if (!files.existsSync(file)) files.writeFileSync(file, "", { mode: 0o600 });
    client.token = files.readFileSync(file, "utf8").trim();
    if (!client.token) files.writeFileSync(file, `${(await client.register(name, { program: true })).token}\n`);
  } else if (!client.token) {
    await client.register(name, { program: true });
  }
  const me = await client.me().catch((error) => {
    if (!file || !["unknown", "deleted"].includes(error.reason)) throw error;
    const advice = `${file} must hold this server's token alone, as UTF-8. To register anew, move it away.`;
    throw new ThreeRowsError("unauthorized", `${error.message} ${advice}`, { status: 401, reason: error.reason });
  });
  if (!me.program) {
    throw new ThreeRowsError("bad_request", "That token is a person's. A bot needs an account with `program` set.");
  }
  return me;
}

// Keeping a function online as a player.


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
async function runBot(client, choose, options = {}) {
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

// Turning a caller's command into what goes on the wire.


/**
 * @template Command
 * @typedef {Command extends unknown ? Omit<Command, "id"> & {id?: string} : never} WithoutId
 */

/**
 * A command as you give it: the SDK adds `id`, a move's `hand` and a join's `entropy` where they are missing.
 * @typedef {WithoutId<Wire.Command>} Draft
 */

const MOVES = new Set(["place", "arrange", "surrender", "declare", "set_cards"]);
const ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-";
const MAX_ID_LENGTH = 64;
const MAX_COMMAND_BYTES = 64 * 1024 - 100; // Less the room for a table's id.

function freshId() {
  return randomText(12);
}

function freshEntropy() {
  return randomText(22);
}

/** @param {Draft} command */
function lacksHand(command) {
  return MOVES.has(command.type) && !("hand" in command && command.hand);
}

/**
 * @param {Draft} command
 * @param {number} hand The hand in play; 0 if there is none.
 * @returns {Wire.Command}
 */
function completed(command, hand) {
  const whole = { ...command, id: command.id ?? freshId() };
  if (whole.type === "join") whole.entropy ??= freshEntropy();
  // A move made before the deal is meant for the first hand.
  if (lacksHand(whole)) Object.assign(whole, { hand: hand || 1 });
  // The server could not say which command it had refused.
  if (typeof whole.id !== "string" || !whole.id || [...whole.id].length > MAX_ID_LENGTH) {
    throw new ThreeRowsError("bad_request", `A command's \`id\` is text of 1 to ${MAX_ID_LENGTH} characters.`);
  }
  // The server would close a socket on it, and each new socket would send it again.
  if (new TextEncoder().encode(JSON.stringify(whole)).length > MAX_COMMAND_BYTES) {
    throw new ThreeRowsError("too_large", "A command can hold at most 64 KiB.");
  }
  return whole;
}

/**
 * Six random bits a character. Unlike `randomUUID`, `getRandomValues` also exists on plain HTTP.
 * @param {number} length
 */
function randomText(length) {
  return Array.from(crypto.getRandomValues(new Uint8Array(length)), (byte) => ALPHABET[byte % 64]).join("");
}

// Requests, repeated while they may still work.


const LONGEST_RETRY_AFTER = 10_000;

/**
 * @typedef {object} RequestParts
 * @property {Record<string, unknown>} [query]
 * @property {object} [body] Sent as JSON, unless it is a `Blob`.
 * @property {Record<string, string>} [headers]
 * @property {boolean} [anonymous] Leave the token out, since a stale one would be refused.
 * @property {boolean} [long] The answer may be slow to come.
 * @property {boolean} [streamed] Leave a successful answer's body to be read from `stream`.
 */

/**
 * @typedef {object} Answer
 * @property {number} status
 * @property {string} text
 * @property {number} retryAfter
 * @property {ThreeRowsError | null} error
 * @property {ReadableStream<Uint8Array> | null} [stream]
 */

/** Repeats do no harm, as commands and new tables carry ids. At worst one spends another use of a sign-up code. */
class Http {
  #client;
  #retries;

  /**
   * @param {{url: string, token: string | null}} client
   * @param {number} timeout
   * @param {number} retries
   */
  constructor(client, timeout, retries) {
    this.#client = client;
    this.timeout = timeout;
    this.#retries = retries;
  }

  /**
   * @param {string} method
   * @param {string} path
   * @param {RequestParts} [parts]
   */
  async json(method, path, parts) {
    return parsed(await this.request(method, path, parts));
  }

  /**
   * @param {string} method
   * @param {string} path
   * @param {RequestParts} [parts]
   */
  async request(method, path, { query = {}, body, headers = {}, anonymous, long, streamed = false } = {}) {
    const url = new URL(this.#client.url + path);
    for (const [name, value] of Object.entries(query)) {
      if (value !== undefined && value !== null) url.searchParams.set(name, String(value));
    }
    const sent = new Headers(headers);
    if (this.#client.token && !anonymous) sent.set("Authorization", bearer(this.#client.token));
    if (body) sent.set("Content-Type", body instanceof Blob ? "application/octet-stream" : "application/json");
    const request = { method, headers: sent, body: body instanceof Blob ? body : body && JSON.stringify(body) };

    for (let attempt = 0; ; attempt++) {
      const answer = await ask(url, request, long ? 6 * this.timeout : this.timeout, streamed);
      if (!answer.error) return answer;
      if (!answer.error.retry || attempt >= this.#retries || answer.retryAfter > LONGEST_RETRY_AFTER) {
        throw answer.error;
      }
      await sleep(answer.retryAfter + pause(attempt));
    }
  }

  /**
   * The lines of a long answer, as they arrive. One that breaks off is not asked for again.
   * @param {string} path
   * @param {Record<string, unknown>} [query]
   */
  async *lines(path, query) {
    const reader = (await this.request("GET", path, { query, long: true, streamed: true })).stream?.getReader();
    if (!reader) return;
    const decoder = new TextDecoder();
    try {
      for (let rest = "", chunk; (chunk = await this.#read(reader));) {
        const lines = (rest + decoder.decode(chunk, { stream: true })).split("\n");
        rest = lines.pop() ?? "";
        yield* lines;
      }
    } finally {
      await reader.cancel().catch(() => {}); // It has failed already if the connection broke.
    }
  }

  /** @param {ReadableStreamDefaultReader<Uint8Array>} reader */
  async #read(reader) {
    let timer;
    /** @type {Promise<never>} */
    const silence = new Promise((_, reject) => (timer = setTimeout(reject, 6 * this.timeout)));
    try {
      return (await Promise.race([reader.read(), silence])).value;
    } catch (cause) {
      throw unreachable(this.#client.url, cause);
    } finally {
      clearTimeout(timer);
    }
  }
}

/**
 * Ask again for as long as `patience` lasts, if it may work next time.
 * @template T
 * @param {() => Promise<T>} request
 * @param {number} patience
 */
async function patiently(request, patience) {
  const deadline = Date.now() + patience;
  for (let attempt = 0; ; attempt++) {
    try {
      return await request();
    } catch (error) {
      if (!(error instanceof ThreeRowsError && error.retry) || Date.now() >= deadline) throw error;
      await sleep(error.retryAfter + pause(attempt));
    }
  }
}

/** @param {string} token */
function bearer(token) {
  // The runtime's own complaint would quote the token.
  if (/^[ -~]+$/.test(token.trim())) return `Bearer ${token.trim()}`;
  throw new ThreeRowsError("unauthorized", "The token holds characters that no token has.", { reason: "unknown" });
}

/**
 * One attempt at a request. Never throws.
 * @param {URL} url
 * @param {RequestInit} request
 * @param {number} timeout
 * @param {boolean} streamed
 * @returns {Promise<Answer>}
 */
async function ask(url, request, timeout, streamed) {
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), timeout);
  try {
    const response = await fetch(url, { ...request, signal: late.signal });
    const { ok, status, headers } = response;
    if (ok && streamed) return { status, text: "", retryAfter: 0, error: null, stream: response.body };
    const text = await response.text();
    const retryAfter = 1000 * (Number(headers.get("Retry-After")) || 0);
    return { status, text, retryAfter, error: ok ? null : problem(status, text, retryAfter) };
  } catch (cause) {
    return { status: 0, text: "", retryAfter: 0, error: unreachable(url.origin, cause) };
  } finally {
    clearTimeout(timer);
  }
}

/**
 * @param {number} status
 * @param {string} text
 * @param {number} retryAfter
 */
function problem(status, text, retryAfter) {
  const { code, detail, retry, reason, until } = jsonOrNothing(text) ?? {};
  if (typeof code === "string") {
    return new ThreeRowsError(code, detail, { status, retry: retry === true, retryAfter, reason, until });
  }
  // Not the server's own answer: a proxy's, perhaps, while the server restarts.
  const passing = status >= 502 && status <= 504;
  const message = `The server answered with HTTP status ${status}.`;
  return new ThreeRowsError(passing ? "unreachable" : "bad_response", message, { status, retry: passing });
}

/** @param {Answer} answer */
function parsed({ status, text }) {
  const body = jsonOrNothing(text);
  if (!body) throw new ThreeRowsError("bad_response", "The answer is not from a Three Rows server.", { status });
  return body;
}

/** @param {string} text */
function jsonOrNothing(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** @param {string} table */
function tablePath(table) {
  return `/v1/tables/${encodeURIComponent(table)}`;
}

/** @param {string} tournament */
function tournamentPath(tournament) {
  return `/v1/tournaments/${encodeURIComponent(tournament)}`;
}

// Your own account, and the ways back into it.


/** @param {string} code A link's code, or the whole link. */
const codeIn = (code) => code.slice(code.lastIndexOf("#") + 1);

/** The part of `Client` that says who you are. */
class AccountRoutes {
  /** @param {string} url @param {string | null} token @param {number} timeout @param {number} retries */
  constructor(url, token, timeout, retries) {
    /** @readonly */
    this.url = url.replace(/\/+$/, "");
    this.token = token;
    /** @protected @readonly */
    this.http = new Http(this, timeout, retries);
  }

  /**
   * Become a new player. Keep the token: it is shown only here.
   * @param {string} name
   * @param {{program?: boolean, label?: string, signupCode?: string}} [account] An engine plays a `program`.
   * @returns {Promise<Wire.Credentials>}
   */
  async register(name, { program, label, signupCode } = {}) {
    const credentials = await this.http.json("POST", "/v1/players", {
      body: { name, program: program || undefined, label, signup_code: signupCode },
      anonymous: true,
    });
    this.token = credentials.token;
    return credentials;
  }

  /**
   * Switch to a new token. All your others stop working when the new one is first used, so store it first.
   * @returns {Promise<Wire.Credentials>}
   */
  async rotateToken() {
    const credentials = await this.http.json("POST", "/v1/me/token");
    this.token = credentials.token;
    return credentials;
  }

  /** @returns {Promise<Wire.Me>} */
  me() {
    return this.http.json("GET", "/v1/me");
  }

  /**
   * Change your name, become a program (for good), or switch invitations off or on.
   * @param {Wire.PlayerChanges} changes
   * @returns {Promise<Wire.Profile>}
   */
  updateMe(changes) {
    return this.http.json("PATCH", "/v1/me", { body: changes });
  }

  /** Leave or resign your open tables, end the token and withdraw your name. The client is then a spectator. */
  async deleteMe() {
    await this.http.request("DELETE", "/v1/me");
    this.token = null;
  }

  /** All that is kept about you, as the text of one JSON file. */
  async exportMe() {
    return (await this.http.request("GET", "/v1/me/export", { long: true })).text;
  }

  /** They cannot invite you, sit at a table that you host, or be your quick match. @param {string} player */
  async block(player) {
    await this.http.request("PUT", `/v1/me/blocks/${encodeURIComponent(player)}`);
  }

  /** @param {string} player */
  async unblock(player) {
    await this.http.request("DELETE", `/v1/me/blocks/${encodeURIComponent(player)}`);
  }

  /**
   * Tell the moderators what a player did. They get a copy of that table's or tournament's chat.
   * @param {string} player @param {string} text @param {{table?: string, tournament?: string}} [where]
   * @returns {Promise<Wire.OwnReport>}
   */
  report(player, text, where) {
    return this.http.json("POST", "/v1/reports", { body: { player, text, ...where } });
  }

  /** Who may come in, and how. @returns {Promise<Wire.ServerInfo>} */
  server() {
    return this.http.json("GET", "/v1/server", { anonymous: true });
  }

  /**
   * Get a new token for a player that you already have: by a link or its code, a passkey or single sign-on.
   * @param {string | null} code @param {Omit<Wire.SignIn, "code">} [other]
   * @returns {Promise<Wire.Credentials>}
   */
  async signIn(code, other) {
    const body = { code: code && codeIn(code), ...other };
    const credentials = await this.http.json("POST", "/v1/sign-in", { body, anonymous: true });
    this.token = credentials.token;
    return credentials;
  }

  /** The `applicationServerKey` with which a browser subscribes to Web Push. @returns {Promise<string>} */
  async pushKey() {
    return (await this.http.json("GET", "/v1/push")).key;
  }

  /** Have this device told of challenges and turns while you are away. @param {Wire.PushSubscription} subscription */
  async subscribeToPush(subscription) {
    await this.http.request("PUT", "/v1/me/push", { body: subscription });
  }

  async unsubscribeFromPush() {
    await this.http.request("DELETE", "/v1/me/push");
  }

  /** Whose a sign-in link is. It is not used up. @param {string} code @returns {Promise<Wire.LinkOwner>} */
  previewLink(code) {
    return this.http.json("POST", "/v1/sign-in/preview", { body: { code: codeIn(code) }, anonymous: true });
  }

  /** A link that signs another device in as you: good once, for ten minutes. @returns {Promise<Wire.SignInLink>} */
  signInLink() {
    return this.http.json("POST", "/v1/me/sign-in-links");
  }

  /** @returns {Promise<Wire.Token[]>} */
  async tokens() {
    return (await this.http.json("GET", "/v1/me/tokens")).tokens;
  }

  /** @param {string} id */
  async endToken(id) {
    await this.http.request("DELETE", `/v1/me/tokens/${encodeURIComponent(id)}`);
  }

  /** @returns {Promise<Wire.Passkey[]>} */
  async passkeys() {
    return (await this.http.json("GET", "/v1/me/passkeys")).passkeys;
  }

  /** WebAuthn's options for `addPasskey`. @returns {Promise<any>} */
  async passkeyOptions() {
    return (await this.http.json("POST", "/v1/me/passkey-options")).options;
  }

  /** WebAuthn's options for `signIn`. @returns {Promise<any>} */
  async signInOptions() {
    return (await this.http.json("POST", "/v1/sign-in/passkey-options", { anonymous: true })).options;
  }

  /** @param {object} passkey @param {{label?: string}} [options] @returns {Promise<Wire.Passkey>} */
  addPasskey(passkey, options) {
    return this.http.json("POST", "/v1/me/passkeys", { body: { passkey, ...options } });
  }

  /** @param {string} id */
  async removePasskey(id) {
    await this.http.request("DELETE", `/v1/me/passkeys/${encodeURIComponent(id)}`);
  }

  /** With a token, finish by `linkSso`. Without, by `signIn`. @returns {Promise<Wire.SsoVisit>} */
  beginSso() {
    return this.http.json("POST", "/v1/sign-in/sso");
  }

  /** @param {Wire.SsoAnswer} answer */
  async linkSso(answer) {
    await this.http.request("PUT", "/v1/me/sso", { body: answer });
  }

  async unlinkSso() {
    await this.http.request("DELETE", "/v1/me/sso");
  }
}

// The moderators' routes. A `game` here is the id of a table or of a tournament.


/** @typedef {{limit?: number, cursor?: string | null}} Paging */
/** @typedef {{reason?: string}} Why */

/** @param {string[]} parts */
const under = (...parts) => ["/v1/moderation", ...parts.map(encodeURIComponent)].join("/");

/** The part of `Client` at which anyone but a moderator gets `not_moderator`. */
class ModerationRoutes extends AccountRoutes {
  /** @returns {Promise<Wire.ServerState>} */
  serverState() {
    return this.http.json("GET", under("state"));
  }

  /** @param {Paging & {player?: string, closed?: boolean}} [query] @returns {Promise<Wire.ReportList>} */
  reports(query) {
    return this.http.json("GET", under("reports"), { query });
  }

  /** @param {string} report @param {Why} [why] */
  async closeReport(report, why) {
    await this.http.request("POST", under("reports", report, "close"), { body: { ...why } });
  }

  /** @param {Paging & {player?: string}} [query] @returns {Promise<Wire.ActionList>} */
  moderationLog(query) {
    return this.http.json("GET", under("log"), { query });
  }

  /**
   * @param {string} [q] Part of a name, or an id.
   * @param {Paging & {banned?: boolean}} [query] @returns {Promise<Wire.MemberList>}
   */
  members(q, query) {
    return this.http.json("GET", under("players"), { query: { q, ...query } });
  }

  /** @param {string} player @returns {Promise<Wire.Member>} */
  member(player) {
    return this.http.json("GET", under("players", player));
  }

  /**
   * @param {string} player @param {string} reason @param {{until?: number | null, void?: boolean}} [terms]
   * @returns {Promise<Wire.Member>}
   */
  ban(player, reason, terms) {
    return this.http.json("PUT", under("players", player, "ban"), { body: { reason, ...terms } });
  }

  /** @param {string} player @returns {Promise<Wire.Member>} */
  liftBan(player) {
    return this.http.json("DELETE", under("players", player, "ban"));
  }

  /** @param {string} player @param {string} name @param {Why} [why] @returns {Promise<Wire.Member>} */
  renameMember(player, name, why) {
    return this.http.json("PUT", under("players", player, "name"), { body: { name, ...why } });
  }

  /** A link for a player who is locked out. @param {string} player @returns {Promise<Wire.SignInLink>} */
  helpSignIn(player) {
    return this.http.json("POST", under("players", player, "sign-in-links"));
  }

  /** @param {string} game @param {Why} [why] */
  async endGame(game, why) {
    await this.http.request("POST", under("games", game, "end"), { body: { ...why } });
  }

  /** @param {string} game @param {string} title @param {Why} [why] */
  async retitle(game, title, why) {
    await this.http.request("PUT", under("games", game, "title"), { body: { title, ...why } });
  }

  /** @param {string} game @param {string} player @param {string} line */
  async deleteLine(game, player, line) {
    await this.http.request("DELETE", under("games", game, "chat"), { query: { player, line } });
  }

  /** @param {Paging} [query] @returns {Promise<Wire.SignupCodeList>} */
  signupCodes(query) {
    return this.http.json("GET", under("signup-codes"), { query });
  }

  /** @param {number} [uses] @returns {Promise<Wire.SignupCode>} */
  createSignupCode(uses) {
    return this.http.json("POST", under("signup-codes"), { body: { uses } });
  }

  /** @param {string} id */
  async revokeSignupCode(id) {
    await this.http.request("DELETE", under("signup-codes", id));
  }
}

// What ties a log to the game that you played: the commitment seen before joining, and the entropy sent.


/**
 * `player` and `entropy` are `null` until a join has been accepted. `commitment` is `null` if it could not be read
 * first, as through a relay that passes only sockets.
 * @typedef {{commitment: string | null, player: string | null, entropy: string | null}} Receipt
 */

const MAX_RECEIPTS = 10_000;

/**
 * Receipts by table id. Past its bound it forgets the oldest.
 * @extends {Map<string, Receipt>}
 */
class Receipts extends Map {
  /**
   * @param {string} table
   * @param {Receipt} receipt
   */
  set(table, receipt) {
    super.set(table, receipt);
    if (this.size > MAX_RECEIPTS) this.delete(this.keys().next().value ?? "");
    return this;
  }
}

/**
 * Keep a table's commitment, unless one is kept already.
 * @param {Client} client
 * @param {string} table
 * @param {readonly Wire.Event[]} events Those at hand, which may start with the first.
 */
async function seeCommitment(client, table, events) {
  if (client.receipts.has(table)) return;
  let [first] = events;
  try {
    if (first?.seq !== 1) [first] = (await client.events(table, { limit: 1 })).events;
  } catch (error) {
    if (!hasCode(error, "bad_response")) throw error;
  }
  const commitment = first?.type === "table_created" ? first.commitment : null;
  if (!client.receipts.has(table)) client.receipts.set(table, { commitment, player: null, entropy: null });
}

/**
 * @param {Receipts} receipts
 * @param {Wire.View} view The one that shows the join.
 * @param {Wire.Join} join
 */
function keepEntropy(receipts, { table, seat, seats }, join) {
  const receipt = receipts.get(table);
  const player = seat === null ? null : seats[seat]?.player;
  if (receipt && player) receipts.set(table, { ...receipt, player, entropy: join.entropy ?? "" });
}

/**
 * A table's events, as far as they went at the call.
 * @param {Client} client
 * @param {string} table
 */
async function wholeLog(client, table) {
  const first = await client.events(table, { limit: 1000 });
  const events = [...first.events];
  for (let page = first; page.events.length && events.length < first.seq; events.push(...page.events)) {
    page = await client.events(table, { after: events.length, limit: 1000 });
  }
  return events;
}

/**
 * The first hand, dealt or to come, that the table's first commitment does not cover.
 * @param {readonly Wire.Event[]} events
 */
function firstReplacedHand(events) {
  let hand = 0;
  for (const event of events) {
    if (event.type === "hand_started") hand = event.hand;
    if (event.type === "deck_replaced") return hand + 1;
  }
  return null;
}

/**
 * @param {Receipt} receipt
 * @param {readonly Wire.Event[]} events
 * @param {boolean} whole They hold all that happened before play, so the join must be among them.
 */
function checkEvents({ commitment, player, entropy }, events, whole) {
  const [first] = events;
  if (!commitment && whole)
    throw new ThreeRowsError("tampered", "The table's commitment was not shown before the join.");
  if (commitment && (first?.type === "table_created" ? first.commitment !== commitment : whole)) {
    throw new ThreeRowsError("tampered", "The table's commitment is not the one first seen.");
  }
  const joins = events.flatMap((event) => (event.type === "player_joined" && event.player === player ? [event] : []));
  if (player && (whole || joins.length) && joins.at(-1)?.entropy !== entropy) {
    throw new ThreeRowsError("tampered", "The table's log does not have the entropy that was sent.");
  }
}

// A table's view when updates come without one: as much of it as follows from the events with no rules of a game.

/**
 * The view after an update; `null` if the update does not say who sat down.
 * @param {any} view
 * @param {Wire.Update} update
 * @returns {any}
 */
function outline(view, { seq, events, legal = [], ack }) {
  const next = { ...view, seats: [...view.seats], seq, legal, play: null, to_act: [], deadline: null, result: null };
  for (const event of events) {
    switch (event.type) {
      case "player_joined": {
        const { player, name, bot, skill, program } = event;
        if (next.seat === null && !bot) {
          if (!ack) return null; // it may be this player, by another way
          next.seat = event.seat;
        }
        next.seats[event.seat] = { player, name, bot, resigned: false, skill, program };
        break;
      }
      case "player_left":
        next.seats[event.seat] = null;
        if (next.seat === event.seat) next.seat = null;
        break;
      case "seats_closed":
        next.seats = event.kept.map((seat) => next.seats[seat]);
        next.scores = event.kept.map(() => 0);
        if (next.seat !== null) next.seat = event.kept.indexOf(next.seat);
        break;
      case "player_resigned":
        next.seats[event.seat] = { ...next.seats[event.seat], resigned: true };
        break;
      case "hand_started":
        Object.assign(next, { status: "playing", hand: event.hand });
        break;
      case "hand_ended":
        next.scores = event.result?.points.map((points, seat) => points + next.scores[seat]) ?? next.scores;
        break;
      case "table_ended":
        Object.assign(next, { status: "ended", reason: event.reason, scores: event.scores, winners: event.winners });
        break;
      case "rematch_offered":
        next.rematch = event.table;
    }
  }
  return next;
}

// What the server has said of one table or tournament, over any number of sockets.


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
class Mirror extends Emitter {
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

// A socket, kept up: connecting, the heartbeat, the server's time, and starting again after a loss.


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

const PATIENCE = 600_000;
const FIRST_PATIENCE = 5_000;

/** One socket after another, to one address. */
class Link {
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

// What a live table and a live tournament share.


/**
 * A table or a tournament, followed live. It reconnects and resumes by itself.
 * @template View, Event
 */
class Stream {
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

// A table's commands on their way: in order, and each until it is answered.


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
class Outbox {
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

// A live table.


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
class Table extends Stream {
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

// One socket for many tables and tournaments.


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
class Socket {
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

// A server's routes.


/** @typedef {Omit<Wire.NewTable, "game" | "seats" | "options"> & {seats?: number, options?: object}} TableSettings */
/** @typedef {{limit?: number, cursor?: string | null}} Page */
/** @typedef {Omit<Wire.NewTournament, "name" | "game" | "options"> & {options?: object}} TournamentSettings */

/**
 * @typedef {object} FeedFilter
 * @property {string | null} [game]
 * @property {string | null} [player] Only this player's.
 * @property {boolean} [mine] Only those that you host, sit at or are invited to.
 * @property {boolean} [all] For a moderator: private ones too.
 * @property {boolean | null} [rated]
 * @property {boolean | null} [bots] `false` leaves out tables with built-in bots.
 */
/** @typedef {{since?: number | null, until?: number | null}} Span */
/** @typedef {FeedFilter & Span} TableFilter */

/**
 * @typedef {object} ClientOptions
 * @property {string | null} [token] Who you are. Without one you are a spectator, until `register`.
 * @property {number} [timeout] How long to wait for an answer to one request (10,000).
 * @property {number} [retries] How often to repeat a request that may work next time (5).
 * @property {typeof WebSocket} [WebSocket] For a runtime without a global one.
 */

const MATCH_ATTEMPTS = 30;
const LONGEST_WAIT = 25_000;

/** A server's HTTP routes, and the way to its sockets. */
class Client extends ModerationRoutes {
  #WebSocket;

  /**
   * @param {string} [url] The server's address; in a browser, by default the page's own.
   * @param {ClientOptions} [options]
   */
  constructor(url = globalThis.location?.origin, { token = null, timeout = 10_000, retries = 5, WebSocket } = {}) {
    if (!/^https?:\/\/[^/]/.test(url ?? "")) {
      throw new TypeError(`A server's address starts with http:// or https://, unlike ${JSON.stringify(url)}.`);
    }
    super(url, token, timeout, retries);
    /** @readonly For each table, the commitment first seen and the entropy sent. */
    this.receipts = new Receipts();
    this.#WebSocket = WebSocket ?? globalThis.WebSocket;
  }

  /**
   * A page of the players who are online and take challenges at a game.
   * @param {string} game
   * @param {Page} [query]
   * @returns {Promise<Wire.PlayerList>}
   */
  availablePlayers(game, query) {
    return this.http.json("GET", "/v1/players", { query: { available: game, ...query } });
  }

  /**
   * @param {string} player
   * @returns {Promise<Wire.Profile>}
   */
  player(player) {
    return this.http.json("GET", `/v1/players/${encodeURIComponent(player)}`);
  }

  /**
   * A page of a player's ended tables.
   * @param {string} player
   * @param {Page & {game?: string | null}} [query]
   * @returns {Promise<Wire.TableList>}
   */
  history(player, query) {
    return this.http.json("GET", `/v1/players/${encodeURIComponent(player)}/tables`, { query });
  }

  /**
   * A page of a game's best people, or with `program` of its best programs.
   * @param {string} game
   * @param {Page & {program?: boolean}} [query]
   * @returns {Promise<Wire.Leaderboard>}
   */
  leaderboard(game, query) {
    return this.http.json("GET", "/v1/leaderboard", { query: { game, ...query } });
  }

  /**
   * A page of the league table of the public matches between players that ended in a span of time.
   * @param {string} game
   * @param {Page & Span & {rated?: boolean | null, program?: boolean}} [query]
   * @returns {Promise<Wire.Standings>}
   */
  standings(game, query) {
    return this.http.json("GET", "/v1/standings", { query: { game, ...query } });
  }

  /**
   * Each table and tournament that ends, in order and for ever; with `follow: false`, up to the newest.
   * Keep an item's `cursor` once you have dealt with it, and give it as `after` to go on from there.
   * @param {string | null} [after] A cursor, or `"now"`. By default, the first game.
   * @param {FeedFilter & {follow?: boolean, patience?: number}} [options] It outlasts an outage of `patience`.
   * @returns {AsyncGenerator<Wire.FeedItem, void>}
   */
  async *feed(after, { follow = true, patience = 600_000, ...filters } = {}) {
    const wait = follow ? Math.min(LONGEST_WAIT, 2 * this.http.timeout) : 0;
    let page = await this.feedPage(after, { ...filters, limit: 100 }); // with no wait, so that `now` is fixed at once
    for (;;) {
      yield* page.items;
      if (!follow && !page.more) return;
      const { cursor } = page;
      page = await patiently(() => this.feedPage(cursor, { ...filters, limit: 100, wait }), patience);
    }
  }

  /**
   * One page of the feed. The server holds an empty one for up to `wait` milliseconds.
   * @param {string | null} [after]
   * @param {FeedFilter & {limit?: number, wait?: number}} [query]
   * @returns {Promise<Wire.Feed>}
   */
  feedPage(after, { wait = 0, ...query } = {}) {
    return this.http.json("GET", "/v1/feed", { query: { after, wait: wait / 1000, ...query }, long: true });
  }

  /** @returns {Promise<Wire.GameInfo[]>} */
  async games() {
    return (await this.http.json("GET", "/v1/games")).games;
  }

  /**
   * You host the new table, and sit only by joining. A repeated request cannot make a second one.
   * @param {string} game
   * @param {TableSettings} [settings]
   * @param {{idempotencyKey?: string}} [options]
   * @returns {Promise<Wire.View>}
   */
  createTable(game, settings, { idempotencyKey = freshId() } = {}) {
    const headers = { "Idempotency-Key": idempotencyKey };
    return this.http.json("POST", "/v1/tables", { body: { game, ...settings }, headers });
  }

  /**
   * Make a table for you and one other player, and sit down at it.
   * A program can decline before you have sat down. The view that you get has then ended.
   * @param {string} player
   * @param {string} game
   * @param {TableSettings} [settings]
   * @returns {Promise<Wire.View>}
   */
  async challenge(player, game, settings) {
    const { table } = await this.createTable(game, { seats: 2, ...settings, invited: [player] });
    try {
      return (await this.send(table, { type: "join" })).view;
    } catch (error) {
      if (!hasCode(error, "table_full", "wrong_status", "already_seated")) throw error;
      return this.view(table);
    }
  }

  /**
   * Sit down with strangers. To keep the seat, connect to the table or open `socket` within 30 seconds.
   * @param {string} game
   * @param {{seats?: number, entropy?: string, join?: boolean}} [settings] With `join: false`, only find the table.
   * @returns {Promise<Wire.View>}
   */
  async quickMatch(game, { seats, entropy, join = true } = {}) {
    for (let attempt = 0; ; attempt++) {
      // Finding a table and sitting down are two steps, so that its commitment is seen before it gets any entropy.
      const found = await this.http.json("POST", "/v1/quick-match", { body: { game, seats, join: false } });
      if (found.seat !== null || !join) return found;
      try {
        return (await this.send(found.table, { type: "join", entropy })).view;
      } catch (error) {
        if (attempt >= MATCH_ATTEMPTS || !hasCode(error, "table_full", "wrong_status", "already_seated")) throw error;
      }
      await sleep(pause(attempt) / 10);
    }
  }

  /**
   * How many people and programs wait for a quick match, by game and table size.
   * @returns {Promise<Wire.QueueLength[]>}
   */
  async queues() {
    return (await this.http.json("GET", "/v1/quick-match")).queues;
  }

  /**
   * A page of tables, newest first.
   * @param {Page & TableFilter & {status?: Wire.Status | null, order?: "created" | "ended"}} [query]
   * @returns {Promise<Wire.TableList>}
   */
  tables(query) {
    return this.http.json("GET", "/v1/tables", { query });
  }

  /**
   * The logs of ended tables, oldest end first, each as `log` gives it.
   * @param {TableFilter} [query]
   * @returns {AsyncGenerator<string, void>}
   */
  async *export(query) {
    let log = "";
    for await (const line of this.http.lines("/v1/export", query)) {
      // A quotation mark in a name or a title is escaped, so only the event's own tag can match.
      if (log && line.includes('"type":"table_created"')) {
        yield log;
        log = "";
      }
      log += `${line}\n`;
    }
    if (log) yield log;
  }

  /**
   * A table now, or as it was `at` a `seq`. `reveal` shows everyone's cards if that hand has since ended.
   * @param {string} table
   * @param {{at?: number, reveal?: boolean}} [query]
   * @returns {Promise<Wire.View>}
   */
  view(table, query) {
    return this.http.json("GET", tablePath(table), { query });
  }

  /**
   * Send one command without a socket.
   * @param {string} table
   * @param {Draft} command
   * @returns {Promise<Wire.Accepted>}
   */
  async send(table, command) {
    const hand = lacksHand(command) ? (await this.view(table)).hand : 0;
    const body = completed(command, hand);
    if (body.type === "join") await seeCommitment(this, table, []);
    const accepted = await this.http.json("POST", `${tablePath(table)}/commands`, { body });
    if (body.type === "join") {
      keepEntropy(this.receipts, accepted.view, body);
      // The seat is taken, so a log that cannot be read just now is no reason to fail.
      await this.checkReceipt(table).catch((error) => {
        if (hasCode(error, "tampered")) throw error;
      });
    }
    return accepted;
  }

  /**
   * Throws `tampered` unless the table's log has the commitment that this client first saw and the entropy it sent.
   * @param {string} table
   * @returns {Promise<number | null>} If the deck was replaced, the first hand that the receipt does not cover.
   */
  async checkReceipt(table) {
    const receipt = this.receipts.get(table);
    if (!receipt) throw new ThreeRowsError("not_found", "This client has no receipt for that table.");
    const events = await wholeLog(this, table);
    checkEvents(receipt, events, true);
    return firstReplacedHand(events);
  }

  /**
   * @param {string} table
   * @param {{after?: number, mark?: string, limit?: number}} [query]
   * @returns {Promise<Wire.EventPage>}
   */
  events(table, query) {
    return this.http.json("GET", `${tablePath(table)}/events`, { query });
  }

  /**
   * The whole log as a spectator sees it: text, one JSON object a line.
   * @param {string} table
   */
  async log(table) {
    return (await this.http.request("GET", `${tablePath(table)}/log`, { long: true })).text;
  }

  /**
   * The move that the strong bot would make in your seat. Not at rated tables.
   * @param {string} table
   * @returns {Promise<Wire.Move>}
   */
  async hint(table) {
    return (await this.http.json("GET", `${tablePath(table)}/hint`, { long: true })).move;
  }

  /**
   * Every move of an ended hand, by default the last. Waits up to `patience` while the server works it out.
   * @param {string} table
   * @param {{hand?: number, patience?: number, signal?: AbortSignal}} [options]
   * @returns {Promise<Wire.MoveAnalysis[]>}
   */
  async analysis(table, { hand, patience = 120_000, signal } = {}) {
    return (await this.#whenReady("GET", `${tablePath(table)}/analysis`, { query: { hand } }, { patience, signal }))
      .moves;
  }

  /**
   * A position's moves, best first. Where there are thousands, you get the best 20 and your own `moves`.
   * @param {string} game
   * @param {number} seat
   * @param {object} play As that seat's view has it.
   * @param {{options?: object, moves?: Wire.BareMove[], patience?: number, signal?: AbortSignal}} [more]
   * @returns {Promise<Wire.ValuedMove[]>}
   */
  async analyse(game, seat, play, { options, moves, patience = 120_000, signal } = {}) {
    const body = { game, seat, play, options, moves };
    return (await this.#whenReady("POST", "/v1/analyse", { body }, { patience, signal })).moves;
  }

  /**
   * An ended match's luck, skill and mistakes. `progress` is told how many hands are done, and of how many.
   * @param {string} table
   * @param {{progress?: (done: number, hands: number) => void, patience?: number, signal?: AbortSignal}} [options]
   * @returns {Promise<Wire.Review>}
   */
  review(table, { progress, patience = 3_600_000, signal } = {}) {
    return this.#whenReady("GET", `${tablePath(table)}/review`, {}, { patience, signal, progress });
  }

  /**
   * A player's points a hand, rates and ratings, over the matches that ended in a span of time.
   * @param {string} player
   * @param {string} game
   * @param {Span} [span]
   * @returns {Promise<Wire.Stats>}
   */
  stats(player, game, span) {
    return this.http.json("GET", `/v1/players/${encodeURIComponent(player)}/stats`, { query: { game, ...span } });
  }

  /**
   * Ask again while the server works the answer out.
   * @param {string} method @param {string} path @param {object} request
   * @param {{patience: number, signal?: AbortSignal, progress?: (done: number, hands: number) => void}} waiting
   */
  async #whenReady(method, path, request, { patience, signal, progress }) {
    const deadline = Date.now() + patience;
    do {
      signal?.throwIfAborted();
      const answer = await this.http.request(method, path, request);
      const body = parsed(answer);
      if (answer.status !== 202) return body;
      progress?.(body.done, body.hands);
      await sleep(answer.retryAfter || 500);
    } while (Date.now() < deadline);
    throw new ThreeRowsError("unavailable", "The analysis is not ready yet.", { retry: true });
  }

  /**
   * Judge each hand alone.
   * @param {string} game
   * @param {string[][]} hands
   * @param {Record<string, unknown>} [options] House rules.
   * @returns {Promise<Wire.Rank[]>}
   */
  async rank(game, hands, options) {
    return (await this.http.json("POST", "/v1/rank", { body: { game, hands, options } })).hands;
  }

  /**
   * Settle a finished hand, such as one played with real cards.
   * @param {string} game
   * @param {Wire.Position} position
   * @param {Record<string, unknown>} [options] House rules.
   * @returns {Promise<Wire.Result>}
   */
  score(game, position, options) {
    return this.http.json("POST", "/v1/score", { body: { game, options, ...position } });
  }

  /**
   * Have the server replay a saved log and check it. Nothing is stored.
   * @param {Blob | string} log
   * @returns {Promise<Wire.Verification>}
   */
  verify(log) {
    return this.http.json("POST", "/v1/verify", { body: new Blob([log]), anonymous: true, long: true });
  }

  /**
   * The last lines of a table's chat that you may read.
   * @param {string} table
   * @returns {Promise<ChatLine[]>}
   */
  async chat(table) {
    return (await this.http.json("GET", `${tablePath(table)}/chat`)).lines;
  }

  /**
   * Write in your own room at a table: the players', or the spectators'.
   * @param {string} table
   * @param {string} text
   * @param {{id?: string}} [options] The same `id` again adds nothing.
   * @returns {Promise<ChatLine>}
   */
  say(table, text, { id = freshId() } = {}) {
    return this.http.json("POST", `${tablePath(table)}/chat`, { body: { id, text } });
  }

  /**
   * You host the new tournament, and play only by joining. A repeated request cannot make a second one.
   * @param {string} name
   * @param {string} game
   * @param {TournamentSettings} [settings]
   * @param {{idempotencyKey?: string}} [options]
   * @returns {Promise<Wire.TournamentView>}
   */
  createTournament(name, game, settings, { idempotencyKey = freshId() } = {}) {
    const headers = { "Idempotency-Key": idempotencyKey };
    return this.http.json("POST", "/v1/tournaments", { body: { name, game, ...settings }, headers });
  }

  /**
   * A page of tournaments, newest first.
   * @param {Page & {status?: Wire.Status | null, game?: string | null, mine?: boolean, all?: boolean}} [query]
   * @returns {Promise<Wire.TournamentList>}
   */
  tournaments(query) {
    return this.http.json("GET", "/v1/tournaments", { query });
  }

  /**
   * @param {string} tournament
   * @returns {Promise<Wire.TournamentView>}
   */
  tournament(tournament) {
    return this.http.json("GET", tournamentPath(tournament));
  }

  /**
   * @param {string} tournament
   * @param {{after?: number, mark?: string, limit?: number}} [query]
   * @returns {Promise<Wire.TournamentEventPage>}
   */
  tournamentEvents(tournament, query) {
    return this.http.json("GET", `${tournamentPath(tournament)}/events`, { query });
  }

  /**
   * `join` or `withdraw`; for the host, `start`, `cancel`, `add_bot` or `remove`.
   * @param {string} tournament
   * @param {WithoutId<Wire.TournamentCommand>} command
   * @returns {Promise<Wire.TournamentAccepted>}
   */
  sendToTournament(tournament, command) {
    const body = { ...command, id: command.id ?? freshId() };
    return this.http.json("POST", `${tournamentPath(tournament)}/commands`, { body });
  }

  /**
   * @param {string} tournament
   * @returns {Promise<ChatLine[]>}
   */
  async tournamentChat(tournament) {
    return (await this.http.json("GET", `${tournamentPath(tournament)}/chat`)).lines;
  }

  /**
   * @param {string} tournament
   * @param {string} text
   * @param {{id?: string}} [options] The same `id` again adds nothing.
   * @returns {Promise<ChatLine>}
   */
  sayInTournament(tournament, text, { id = freshId() } = {}) {
    return this.http.json("POST", `${tournamentPath(tournament)}/chat`, { body: { id, text } });
  }

  /**
   * Follow a table on a socket of its own. Returns at once, so that listeners can be added before the first update.
   * @param {string} table
   * @param {ConnectOptions} [options]
   */
  connect(table, options = {}) {
    return new Table(this, table, this.#requireWebSocket(), options);
  }

  /**
   * Follow a tournament on a socket of its own, until you close it.
   * @param {string} tournament
   * @param {ConnectOptions} [options]
   */
  followTournament(tournament, options = {}) {
    const socket = this.socket(options);
    try {
      const followed = socket.followTournament(tournament, options);
      followed.on("state", (state) => state === "closed" && socket.close());
      return followed;
    } catch (error) {
      socket.close();
      throw error;
    }
  }

  /**
   * One socket for many tables and tournaments, which also tells you of each table that you become part of.
   * @param {LinkOptions & {available?: string[]}} [options] `available` lists the games at which you take challenges.
   */
  socket(options = {}) {
    return new Socket(this, this.#requireWebSocket(), options);
  }

  #requireWebSocket() {
    if (!this.#WebSocket) {
      throw new TypeError("No WebSocket here: use Node 22, --experimental-websocket, or the `WebSocket` option.");
    }
    return this.#WebSocket;
  }
}

export { Client, Socket, Stream, Table, ThreeRowsError, runBot };
