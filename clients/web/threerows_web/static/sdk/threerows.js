// The Three Rows SDK for browsers and Node: one module, no dependencies. Times are in milliseconds.

/** @import * as Wire from "./types.js" */

/** @typedef {"connecting" | "open" | "reconnecting" | "closed"} ConnectionState */

/**
 * New events and the view after them. With `resync` the log was rewound: drop what you had, `events` start from 1.
 * @typedef {{events: Wire.Event[], view: Wire.View, resync: boolean}} TableUpdate
 */

/**
 * A command as you give it: the SDK adds `id`, a move's `hand` and a join's `entropy` where they are missing.
 * @typedef {Wire.Command extends infer C ? C extends unknown ? Omit<C, "id"> & {id?: string} : never : never} Draft
 */

/** @typedef {Omit<Wire.NewTable, "game" | "seats" | "options"> & {seats?: number, options?: object}} TableSettings */

/**
 * @typedef {object} ClientOptions
 * @property {string | null} [token] Who you are. Without one you are a spectator, until `register`.
 * @property {number} [timeout] How long to wait for an answer to one request (10,000).
 * @property {number} [retries] How often to repeat a request that may work next time (5).
 * @property {typeof WebSocket} [WebSocket] For a runtime without a global one.
 */

/**
 * @typedef {object} ConnectOptions
 * @property {number} [after] Also deliver the events after this `seq`; 0 for the whole log.
 * @property {string} [mark] The `mark` that went with `after`, so that a rewound log is noticed.
 * @property {number} [heartbeat] Silence before a ping, and then before the socket counts as lost (10,000).
 * @property {number} [patience] How long to keep trying: ten minutes, or five seconds if it never connected.
 */

const MOVES = new Set(["place", "arrange", "surrender", "declare"]);
const ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-";
const ID_LENGTH = 12;
const ENTROPY_LENGTH = 22;
const FIRST_PAUSE = 100;
const LONGEST_PAUSE = 5_000;
const LONGEST_RETRY_AFTER = 10_000;
const FIRST_PATIENCE = 5_000;
const PATIENCE = 600_000;
const MAX_WAITING_COMMANDS = 256;
const MAX_COMMAND_BYTES = 64 * 1024;

/** Anything that did not work. `code` is the server's, or `unreachable`, `bad_response` or `closed`. */
export class ThreeRowsError extends Error {
  /**
   * @param {string} code
   * @param {string} message The cause, in words a player could read.
   * @param {{status?: number | null, retry?: boolean, retryAfter?: number, cause?: unknown}} [details]
   */
  constructor(code, message, { status = null, retry = false, retryAfter = 0, cause } = {}) {
    super(message, { cause });
    this.name = "ThreeRowsError";
    this.code = code;
    /** The HTTP status, if there was one. */
    this.status = status;
    /** Whether the same request may work later. */
    this.retry = retry;
    /** How long the server asked you to wait; 0 if it did not say. */
    this.retryAfter = retryAfter;
  }
}

/** A server's HTTP routes, and the way to a table's socket. */
export class Client {
  #timeout;
  #retries;
  #WebSocket;

  /**
   * @param {string} [url] The server's address; in a browser, by default the page's own.
   * @param {ClientOptions} [options]
   */
  constructor(url = globalThis.location?.origin, { token = null, timeout = 10_000, retries = 5, WebSocket } = {}) {
    if (!/^https?:\/\/[^/]/.test(url ?? "")) {
      throw new TypeError(`A server's address starts with http:// or https://, unlike ${JSON.stringify(url)}.`);
    }
    /** @readonly */
    this.url = url.replace(/\/+$/, "");
    this.token = token;
    this.#timeout = timeout;
    this.#retries = retries;
    this.#WebSocket = WebSocket ?? globalThis.WebSocket;
  }

  /**
   * Become a new player. Keep the token: it is shown only here.
   * @param {string} name
   * @returns {Promise<Wire.Credentials>}
   */
  async register(name) {
    const credentials = await this.#json("POST", "/v1/players", { body: { name }, anonymous: true });
    this.token = credentials.token;
    return credentials;
  }

  /**
   * Switch to a new token. The old one stops working when the new one is first used, so store it first.
   * @returns {Promise<Wire.Credentials>}
   */
  async rotateToken() {
    const credentials = await this.#json("POST", "/v1/me/token");
    this.token = credentials.token;
    return credentials;
  }

  /** @returns {Promise<Wire.Me>} */
  me() {
    return this.#json("GET", "/v1/me");
  }

  /**
   * @param {string} player
   * @returns {Promise<Wire.Profile>}
   */
  player(player) {
    return this.#json("GET", `/v1/players/${encodeURIComponent(player)}`);
  }

  /**
   * A page of a player's ended tables.
   * @param {string} player
   * @param {{game?: string | null, limit?: number, cursor?: string | null}} [query]
   * @returns {Promise<Wire.TableList>}
   */
  history(player, query) {
    return this.#json("GET", `/v1/players/${encodeURIComponent(player)}/tables`, { query });
  }

  /**
   * @param {string} game
   * @param {{limit?: number, cursor?: string | null}} [query]
   * @returns {Promise<Wire.Leaderboard>}
   */
  leaderboard(game, query) {
    return this.#json("GET", "/v1/leaderboard", { query: { game, ...query } });
  }

  /** @returns {Promise<Wire.GameInfo[]>} */
  async games() {
    return (await this.#json("GET", "/v1/games")).games;
  }

  /**
   * You host the new table, and sit only by joining. A repeated request cannot make a second one.
   * @param {string} game
   * @param {TableSettings} [settings]
   * @param {{idempotencyKey?: string}} [options]
   * @returns {Promise<Wire.View>}
   */
  createTable(game, settings, { idempotencyKey = randomText(ID_LENGTH) } = {}) {
    const headers = { "Idempotency-Key": idempotencyKey };
    return this.#json("POST", "/v1/tables", { body: { game, ...settings }, headers });
  }

  /**
   * Sit down with strangers. Connect to the table within 30 seconds to keep the seat.
   * @param {string} game
   * @param {{seats?: number}} [settings]
   * @returns {Promise<Wire.View>}
   */
  quickMatch(game, settings) {
    return this.#json("POST", "/v1/quick-match", { body: { game, entropy: randomText(ENTROPY_LENGTH), ...settings } });
  }

  /**
   * A page of tables, newest first.
   * @param {{status?: Wire.View["status"], game?: string | null, limit?: number, cursor?: string | null}} [query]
   * @returns {Promise<Wire.TableList>}
   */
  tables(query) {
    return this.#json("GET", "/v1/tables", { query });
  }

  /**
   * A table now, or as it was `at` a `seq`. `reveal` shows everyone's cards if that hand has since ended.
   * @param {string} table
   * @param {{at?: number, reveal?: boolean}} [query]
   * @returns {Promise<Wire.View>}
   */
  view(table, query) {
    return this.#json("GET", tablePath(table), { query });
  }

  /**
   * Send one command without a socket.
   * @param {string} table
   * @param {Draft} command
   * @returns {Promise<Wire.Accepted>}
   */
  async send(table, command) {
    const hand = lacksHand(command) ? (await this.view(table)).hand : 0;
    return this.#json("POST", `${tablePath(table)}/commands`, { body: completed(command, hand) });
  }

  /**
   * @param {string} table
   * @param {{after?: number, mark?: string, limit?: number}} [query]
   * @returns {Promise<Wire.EventPage>}
   */
  events(table, query) {
    return this.#json("GET", `${tablePath(table)}/events`, { query });
  }

  /**
   * The whole log as a spectator sees it: text, one JSON object a line.
   * @param {string} table
   */
  async log(table) {
    return (await this.#request("GET", `${tablePath(table)}/log`, { long: true })).text;
  }

  /**
   * The move that the strong bot would make in your seat. Not at rated tables.
   * @param {string} table
   * @returns {Promise<Wire.Move>}
   */
  async hint(table) {
    return (await this.#json("GET", `${tablePath(table)}/hint`, { long: true })).move;
  }

  /**
   * Every move of an ended hand, by default the last. Waits up to `patience` while the server works it out.
   * @param {string} table
   * @param {{hand?: number, patience?: number, signal?: AbortSignal}} [options]
   * @returns {Promise<Wire.MoveAnalysis[]>}
   */
  async analysis(table, { hand, patience = 120_000, signal } = {}) {
    const deadline = Date.now() + patience;
    do {
      signal?.throwIfAborted();
      const answer = await this.#request("GET", `${tablePath(table)}/analysis`, { query: { hand } });
      if (answer.status !== 202) return parsed(answer).moves;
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
    return (await this.#json("POST", "/v1/rank", { body: { game, hands, options } })).hands;
  }

  /**
   * Settle a finished hand, such as one played with real cards.
   * @param {string} game
   * @param {Wire.Position} position
   * @param {Record<string, unknown>} [options] House rules.
   * @returns {Promise<Wire.Result>}
   */
  score(game, position, options) {
    return this.#json("POST", "/v1/score", { body: { game, options, ...position } });
  }

  /**
   * Follow a table live. Returns at once, so that listeners can be added before the first update.
   * @param {string} table
   * @param {ConnectOptions} [options]
   */
  connect(table, options = {}) {
    if (!this.#WebSocket) {
      throw new TypeError("No WebSocket here: use Node 22, --experimental-websocket, or the `WebSocket` option.");
    }
    return new Table(this, table, this.#WebSocket, options);
  }

  /**
   * @param {string} method
   * @param {string} path
   * @param {RequestParts} [parts]
   */
  async #json(method, path, parts) {
    return parsed(await this.#request(method, path, parts));
  }

  /**
   * Every route is safe to repeat: commands and new tables carry ids, and a spare player or token harms nobody.
   * @param {string} method
   * @param {string} path
   * @param {RequestParts} [parts]
   */
  async #request(method, path, { query = {}, body, headers = {}, anonymous = false, long = false } = {}) {
    const url = new URL(this.url + path);
    for (const [name, value] of Object.entries(query)) {
      if (value !== undefined && value !== null) url.searchParams.set(name, String(value));
    }
    const sent = new Headers(headers);
    if (this.token && !anonymous) sent.set("Authorization", `Bearer ${this.token}`);
    if (body) sent.set("Content-Type", "application/json");
    const request = { method, headers: sent, body: body && JSON.stringify(body) };

    for (let attempt = 0; ; attempt++) {
      const answer = await ask(url, request, long ? 6 * this.#timeout : this.#timeout);
      if (!answer.error) return answer;
      if (!answer.error.retry || attempt >= this.#retries || answer.retryAfter > LONGEST_RETRY_AFTER) {
        throw answer.error;
      }
      await sleep(answer.retryAfter + pause(attempt));
    }
  }
}

/** A live table, from `Client.connect`. It reconnects, resumes and resends by itself. */
export class Table {
  #client;
  #WebSocket;
  #heartbeat;
  #patience;
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {string | null} The token that this socket said hello with. */
  #token = null;
  /** @type {ConnectionState} */
  #state = "connecting";
  /** @type {ThreeRowsError | null} */
  #error = null;
  /** @type {Wire.View | null} */
  #view = null;
  /** @type {Wire.Event[]} */
  #events = [];
  /** @type {Wire.Presence | null} */
  #presence = null;
  #seq;
  #mark;
  #head = 0;
  #clockOffset = 0;
  /** @type {number | null} */
  #pingedAt = null;
  #failures = 0;
  #lostAt = Date.now();
  /** @type {Waiting[]} Only the first is on the wire, so a retried command cannot be overtaken. */
  #waiting = [];
  /** Counts new views and refusals: the reasons to offer a turn again. */
  #changes = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} The heartbeat, or the pause before the next socket. */
  #timer;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #resendTimer;
  /** @type {Record<keyof TableEvents, Set<(value: any) => void>>} */
  #listeners = { update: new Set(), presence: new Set(), state: new Set() };
  /** @type {(() => void)[]} */
  #sleepers = [];

  /**
   * @param {Client} client
   * @param {string} id
   * @param {typeof WebSocket} WebSocket
   * @param {ConnectOptions} options
   */
  constructor(client, id, WebSocket, { after, mark, heartbeat = 10_000, patience }) {
    /** @readonly */
    this.id = id;
    this.#client = client;
    this.#WebSocket = WebSocket;
    this.#heartbeat = heartbeat;
    this.#patience = patience;
    this.#seq = after;
    this.#mark = mark;
    this.#open();
  }

  /** The latest view; `null` until the first update. */
  get view() {
    return this.#view;
  }

  /** @returns {readonly Wire.Event[]} The events received so far. A resync starts a new list. */
  get events() {
    return this.#events;
  }

  /** With `view.seq`, where a later connection can resume. */
  get mark() {
    return this.#mark ?? null;
  }

  /** Who has a live socket; `null` while disconnected. */
  get presence() {
    return this.#presence;
  }

  get state() {
    return this.#state;
  }

  /** Why the connection closed, unless you closed it. */
  get error() {
    return this.#error;
  }

  /** Connected, with no backlog still to come. */
  get live() {
    return this.#state === "open" && (this.#seq ?? 0) >= this.#head;
  }

  /** The server's time, to compare with a view's `deadline`. */
  now() {
    return Date.now() + this.#clockOffset;
  }

  /**
   * @template {keyof TableEvents} Name
   * @param {Name} name
   * @param {(value: TableEvents[Name]) => void} listener
   * @returns {() => void} Stops listening.
   */
  on(name, listener) {
    this.#listeners[name].add(listener);
    return () => void this.#listeners[name].delete(listener);
  }

  /**
   * The first live view that meets `condition`; without one, the first live view.
   * @param {(view: Wire.View) => unknown} [condition]
   * @returns {Promise<Wire.View>}
   */
  async waitFor(condition = () => true) {
    while (!(this.live && this.#view && condition(this.#view))) {
      if (this.#state === "closed") throw this.#error ?? closed();
      await this.#change();
    }
    return this.#view;
  }

  /** The view each time that you are to move, and again after a refusal, until the table ends. */
  async *turns() {
    for (let offered = -1; ;) {
      const isNewTurn = () => this.#changes !== offered && !this.#waiting.length;
      const view = await this.waitFor((view) => view.status === "ended" || (view.legal.length && isNewTurn()));
      if (view.status === "ended") return;
      offered = this.#changes;
      yield view;
    }
  }

  /**
   * Resolves once the command is stored and `view` shows it. While disconnected it waits its turn.
   * @param {Draft} command
   * @returns {Promise<number>} The `seq` of the last event that it caused.
   */
  async send(command) {
    // A move needs the view for its `hand`. Until there is one, every command waits here, which keeps their order.
    while (!this.#view && this.#state !== "closed") await this.#change();
    return new Promise((resolve, reject) => {
      if (this.#state === "closed") throw this.#error ?? closed();
      if (this.#waiting.length >= MAX_WAITING_COMMANDS) {
        throw new ThreeRowsError("rate_limited", "Too many commands are waiting to be sent.", { retry: true });
      }
      const whole = completed(command, this.#view?.hand ?? 0);
      // The server would close the socket on it, and each new socket would send it again.
      if (new TextEncoder().encode(JSON.stringify(whole)).length > MAX_COMMAND_BYTES) {
        throw new ThreeRowsError("too_large", "A command can hold at most 64 KiB.");
      }
      this.#waiting.push({ command: whole, resolve, reject, refusals: 0, refusedAt: 0 });
      if (this.#socket && this.#token !== this.#client.token) this.reconnect();
      else if (this.#waiting.length === 1) this.#transmit();
    });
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
   * @param {Wire.AddBot["level"]} level
   * @param {number} [seat]
   */
  addBot(level, seat) {
    return this.send({ type: "add_bot", level, seat });
  }

  /** Offer a rematch, unless this seat already has. Resolves to the new table's id: connect to it and `join`. */
  async rematch() {
    try {
      await this.send({ type: "rematch" });
    } catch (error) {
      if (!(error instanceof ThreeRowsError && error.code === "wrong_status" && this.#view?.rematch)) throw error;
    }
    return /** @type {string} */ ((await this.waitFor((view) => view.rematch)).rematch);
  }

  /** Start a new socket now: when the network is back, or the client's token has changed. */
  reconnect() {
    if (this.#state === "closed") return;
    this.#drop();
    this.#open();
    if (this.#state === "open") {
      this.#lostAt = Date.now();
      this.#become("reconnecting");
    }
  }

  /** Commands still waiting are rejected as `closed`; the first of them may have been applied. */
  close() {
    this.#finish(null);
  }

  #open() {
    const socket = new this.#WebSocket(`${this.#client.url.replace(/^http/, "ws")}${tablePath(this.id)}/socket`);
    const token = this.#client.token;
    this.#socket = socket;
    this.#token = token;
    socket.onopen = () => this.#write({ type: "hello", token: token || undefined, after: this.#seq, mark: this.#mark });
    socket.onmessage = ({ data }) => this.#receive(data);
    socket.onclose = ({ code, reason }) => this.#lost(code, reason);
    // Node reports a refused connection with no `close`. Where one follows, it has the code, so let it go first.
    socket.onerror = () => this.#after(50, () => this.#lost());
    this.#after(this.#heartbeat, () => this.#lost());
  }

  #drop() {
    clearTimeout(this.#timer);
    clearTimeout(this.#resendTimer);
    const socket = this.#socket;
    this.#socket = this.#pingedAt = this.#presence = null;
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.onerror = () => {}; // The `ws` package throws an error that nobody listens for.
    socket.close();
  }

  #lost(code = 1006, reason = "") {
    if (code === 4404) return this.#finish(new ThreeRowsError("not_found", reason || "There is no such table."));
    if (code === 4400) return this.#finish(new ThreeRowsError("bad_request", reason || "The hello was refused."));
    if (code === 4401 && this.#token === this.#client.token) {
      return this.#finish(new ThreeRowsError("unauthorized", reason || "The token is not valid."));
    }
    this.#drop();
    if (this.#state === "open") this.#lostAt = Date.now();
    if (Date.now() - this.#lostAt > (this.#patience ?? (this.#view ? PATIENCE : FIRST_PATIENCE))) {
      const refusal = reason && new ThreeRowsError("unreachable", reason, { retry: true });
      return this.#finish(refusal || unreachable(this.#client.url));
    }
    this.#after(pause(this.#failures++), () => this.#open());
    if (this.#state === "open") this.#become("reconnecting");
  }

  /** @param {ThreeRowsError | null} error */
  #finish(error) {
    if (this.#state === "closed") return;
    this.#drop();
    this.#error = error;
    for (const { reject } of this.#waiting.splice(0)) reject(error ?? closed());
    this.#become("closed");
  }

  /** @param {string} text */
  #receive(text) {
    /** @type {Wire.ServerFrame | undefined} */
    const frame = jsonOrNothing(text);
    if (!frame) return this.#lost();
    this.#after(this.#heartbeat, () => this.#ping());
    switch (frame.type) {
      case "welcome":
        return this.#welcome(frame);
      case "update":
        if (frame.events.length && frame.events[0]?.seq !== (this.#seq ?? 0) + 1) return this.#lost();
        this.#advance(frame, false);
        if (frame.ack) this.#acknowledged(frame.ack, frame.seq);
        return this.#emit("update", { events: frame.events, view: frame.view, resync: false });
      case "ack":
        return this.#acknowledged(frame.ack, frame.seq);
      case "error":
        return this.#refused(frame);
      case "pong":
        if (this.#pingedAt !== null) this.#clockOffset = Math.round(frame.now - (this.#pingedAt + Date.now()) / 2);
        this.#pingedAt = null;
        // Only now is the socket known to work both ways: one that is welcomed and then dropped keeps backing off.
        this.#failures = 0;
        return;
      case "presence":
        this.#presence = frame;
        return this.#emit("presence", frame);
    }
  }

  /** @param {Wire.Welcome} frame */
  #welcome(frame) {
    this.#head = frame.head;
    this.#advance(frame, frame.resync);
    const wasOpen = this.#state === "open";
    this.#state = "open";
    if (!wasOpen) this.#transmit();
    this.#emit("update", { events: frame.events, view: frame.view, resync: frame.resync });
    if (!wasOpen && this.#state === "open") this.#emit("state", "open");
  }

  /**
   * @param {Wire.Welcome | Wire.Update} frame
   * @param {boolean} resync
   */
  #advance({ type, seq, mark, events, view }, resync) {
    // Ask for the time once the backlog is over, since a pong that waited behind it would be stale.
    if (seq >= this.#head && (type === "welcome" || !this.live)) this.#ping();
    if (resync) this.#events = [];
    this.#events.push(...events);
    this.#seq = seq;
    this.#mark = mark;
    this.#view = view;
    this.#changes++;
  }

  #ping() {
    this.#pingedAt = Date.now();
    this.#write({ type: "ping" });
    this.#after(this.#heartbeat, () => this.#lost());
  }

  #transmit() {
    clearTimeout(this.#resendTimer);
    const first = this.#waiting[0];
    if (first && this.#state === "open") this.#write(first.command);
  }

  /**
   * @param {string} id
   * @param {number} seq
   */
  #acknowledged(id, seq) {
    if (this.#waiting[0]?.command.id !== id) return;
    this.#waiting.shift()?.resolve(seq);
    this.#transmit();
    this.#wake();
  }

  /** @param {Wire.ErrorFrame} frame */
  #refused({ id, code, message, retry }) {
    const first = this.#waiting[0];
    // An error without an id is about a command whose id the server could not read.
    if (!first || (id !== null && id !== first.command.id)) return;
    first.refusedAt ||= Date.now();
    if (retry && Date.now() - first.refusedAt <= (this.#patience ?? PATIENCE)) {
      clearTimeout(this.#resendTimer);
      this.#resendTimer = setTimeout(() => this.#transmit(), pause(first.refusals++));
      return;
    }
    this.#waiting.shift();
    first.reject(new ThreeRowsError(code, message, { retry }));
    this.#changes++;
    this.#transmit();
    this.#wake();
  }

  /** @param {Wire.ClientFrame} frame */
  #write(frame) {
    this.#socket?.send(JSON.stringify(frame));
  }

  /**
   * @param {number} delay
   * @param {() => void} action Replaces the action that was due.
   */
  #after(delay, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, delay);
  }

  /** @param {ConnectionState} state */
  #become(state) {
    this.#state = state;
    this.#emit("state", state);
  }

  /**
   * Always a step's last act, so that a listener which throws, sends or closes finds the connection consistent.
   * @template {keyof TableEvents} Name
   * @param {Name} name
   * @param {TableEvents[Name]} value
   */
  #emit(name, value) {
    this.#wake();
    for (const listener of [...this.#listeners[name]]) listener(value);
  }

  /** @returns {Promise<void>} */
  #change() {
    return new Promise((wake) => this.#sleepers.push(wake));
  }

  #wake() {
    for (const wake of this.#sleepers.splice(0)) wake();
  }
}

/** @typedef {{update: TableUpdate, presence: Wire.Presence, state: ConnectionState}} TableEvents */

/**
 * @typedef {object} Waiting
 * @property {Wire.Command} command
 * @property {(seq: number) => void} resolve
 * @property {(error: ThreeRowsError) => void} reject
 * @property {number} refusals
 * @property {number} refusedAt
 */

/**
 * @typedef {object} RequestParts
 * @property {Record<string, unknown>} [query]
 * @property {object} [body]
 * @property {Record<string, string>} [headers]
 * @property {boolean} [anonymous] Leave the token out, since a stale one would be refused.
 * @property {boolean} [long] The answer may be slow to come.
 */

/** @typedef {{status: number, text: string, retryAfter: number, error: ThreeRowsError | null}} Answer */

/**
 * One attempt at a request. Never throws.
 * @param {URL} url
 * @param {RequestInit} request
 * @param {number} timeout
 * @returns {Promise<Answer>}
 */
async function ask(url, request, timeout) {
  try {
    const response = await fetch(url, { ...request, signal: AbortSignal.timeout(timeout) });
    const { ok, status, headers } = response;
    const text = await response.text();
    const retryAfter = 1000 * (Number(headers.get("Retry-After")) || 0);
    return { status, text, retryAfter, error: ok ? null : problem(status, text, retryAfter) };
  } catch (cause) {
    return { status: 0, text: "", retryAfter: 0, error: unreachable(url.origin, cause) };
  }
}

/**
 * @param {number} status
 * @param {string} text
 * @param {number} retryAfter
 */
function problem(status, text, retryAfter) {
  const { code, detail, retry } = jsonOrNothing(text) ?? {};
  if (typeof code === "string") return new ThreeRowsError(code, detail, { status, retry: retry === true, retryAfter });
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

/**
 * @param {string} url
 * @param {unknown} [cause]
 */
function unreachable(url, cause) {
  return new ThreeRowsError("unreachable", `Cannot reach ${url}.`, { retry: true, cause });
}

function closed() {
  return new ThreeRowsError("closed", "The connection to the table is closed.");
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
  const whole = { ...command, id: command.id ?? randomText(ID_LENGTH) };
  if (whole.type === "join") whole.entropy ??= randomText(ENTROPY_LENGTH);
  // A move made before the deal is meant for the first hand.
  return lacksHand(whole) ? Object.assign(whole, { hand: hand || 1 }) : whole;
}

/**
 * Six random bits a character. Unlike `randomUUID`, `getRandomValues` also exists on plain HTTP.
 * @param {number} length
 */
function randomText(length) {
  return Array.from(crypto.getRandomValues(new Uint8Array(length)), (byte) => ALPHABET[byte % 64]).join("");
}

/**
 * Doubles up to a bound, with jitter so that a restarted server's clients do not all return at once.
 * @param {number} attempt
 */
function pause(attempt) {
  return Math.min(FIRST_PAUSE * 2 ** attempt, LONGEST_PAUSE) * (0.5 + Math.random() / 2);
}

/** @param {number} delay */
function sleep(delay) {
  return new Promise((wake) => setTimeout(wake, delay));
}

/** @param {string} table */
function tablePath(table) {
  return `/v1/tables/${encodeURIComponent(table)}`;
}
