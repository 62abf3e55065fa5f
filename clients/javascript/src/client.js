// A server's routes.

import { pause, sleep } from "./backoff.js";
import { completed, freshId, lacksHand } from "./commands.js";
import { ThreeRowsError, hasCode } from "./errors.js";
import { parsed, patiently, tablePath, tournamentPath } from "./http.js";
import { ModerationRoutes } from "./moderation.js";
import { Receipts, checkEvents, firstReplacedHand, keepEntropy, seeCommitment, wholeLog } from "./receipts.js";
import { Socket } from "./socket.js";
import { Table } from "./table.js";

/** @import * as Wire from "./types.js" */
/** @import { Draft, WithoutId } from "./commands.js" */
/** @import { ChatLine } from "./mirror.js" */
/** @import { LinkOptions } from "./link.js" */
/** @import { ConnectOptions } from "./table.js" */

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
export class Client extends ModerationRoutes {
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
